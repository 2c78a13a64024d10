target_sources(rt_core PRIVATE device.c vector.c)
