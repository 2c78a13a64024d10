target_sources(rt_core PRIVATE image.c)
