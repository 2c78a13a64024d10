target_sources(rt_core PRIVATE device.c renderer.c schedule.c vector.c)
