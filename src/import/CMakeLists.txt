target_sources(rt_core PRIVATE asset.c)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET GLOBAL jansson)
target_link_libraries(rt_core PUBLIC PkgConfig::jansson)
target_sources(rt_core PRIVATE json.c)
