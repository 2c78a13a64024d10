target_sources(rt_core PRIVATE
  budget.c checkpoint.c develop.c device.c merge.c record.c reel.c reel_file.c renderer.c schedule.c
  vector.c)
