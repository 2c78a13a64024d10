target_sources(rt_core PRIVATE affine.c material.c scene.c)
