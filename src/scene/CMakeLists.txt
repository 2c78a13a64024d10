target_sources(rt_core PRIVATE affine.c camera.c environment.c fingerprint.c framing.c lighting.c material.c
               scene.c settings.c studio.c survey.c transform.c)
