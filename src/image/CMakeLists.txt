target_sources(rt_core PRIVATE
  bands.c bitmap.c compare.c decode_compressed.c decode_exr.c decode_netpbm.c decode_radiance.c
  decode_stb.c deflate.c denoise.c exr_main_library.c image.c layers_read.c layers_write.c load.c
  save.c tonemap.c write_exr.c write_netpbm.c write_png.c write_radiance.c)

pkg_check_modules(codecs REQUIRED IMPORTED_TARGET GLOBAL libdeflate libturbojpeg libwebp spng zlib)
target_link_libraries(rt_core PUBLIC PkgConfig::codecs)

# Of OpenEXR only the C library is linked; the C++ one is opened when a file needs it.
pkg_check_modules(openexr REQUIRED OpenEXR>=3.1)
find_library(OPENEXR_CORE OpenEXRCore HINTS ${openexr_LIBDIR} REQUIRED)
file(REAL_PATH ${openexr_LIBDIR}/libOpenEXR.so openexr_file)
string(REGEX MATCH "libOpenEXR[^/]*\\.so\\.[0-9]+" openexr_soname ${openexr_file})
target_compile_definitions(rt_core PUBLIC OPENEXR_SONAME="${openexr_soname}")
target_include_directories(rt_core SYSTEM PUBLIC ${openexr_INCLUDE_DIRS})
target_link_libraries(rt_core PUBLIC ${OPENEXR_CORE} ${CMAKE_DL_LIBS})

# Lets the compiler turn the clamps into vector instructions.
set_source_files_properties(tonemap.c TARGET_DIRECTORY rt_core
                            PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
# stb declares even the functions that are configured out of it.
set_source_files_properties(decode_stb.c write_png.c TARGET_DIRECTORY rt_core
                            PROPERTIES COMPILE_OPTIONS -Wno-unused-function)
