target_sources(rt_core PRIVATE asset.c)
