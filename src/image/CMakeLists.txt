target_sources(rt_core PRIVATE
  bands.c bitmap.c compare.c decode_compressed.c decode_netpbm.c decode_stb.c image.c load.c save.c
  tonemap.c write_netpbm.c write_png.c)

pkg_check_modules(codecs REQUIRED IMPORTED_TARGET GLOBAL libdeflate libturbojpeg libwebp spng)
target_link_libraries(rt_core PUBLIC PkgConfig::codecs)

# Lets the compiler turn the clamps into vector instructions.
set_source_files_properties(tonemap.c TARGET_DIRECTORY rt_core
                            PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
# stb declares even the functions that are configured out of it.
set_source_files_properties(decode_stb.c write_png.c TARGET_DIRECTORY rt_core
                            PROPERTIES COMPILE_OPTIONS -Wno-unused-function)
