target_sources(rt_core PRIVATE affine.c camera.c environment.c fingerprint.c framing.c lighting.c material.c
               scene.c settings.c studio.c survey.c transform.c)

# Only the headers: its functions are inline.
pkg_check_modules(cglm REQUIRED cglm)
target_include_directories(rt_core SYSTEM PRIVATE ${cglm_INCLUDE_DIRS})
