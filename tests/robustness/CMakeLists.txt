add_library(small_render STATIC small_render.c)
target_link_libraries(small_render PUBLIC test_support)
foreach(test allocations saved_forms vulkan_calls)
  target_link_libraries(test_robustness_${test} PRIVATE small_render)
endforeach()

target_compile_definitions(test_robustness_limits PRIVATE SANITIZED=$<BOOL:$<LOWER_CASE:${RT_SANITIZE}>>)

# It has the loader's name, so rt opens it instead.
find_library(VULKAN_LOADER vulkan REQUIRED)
add_library(failing_loader SHARED failing_loader.c)
set_target_properties(failing_loader PROPERTIES OUTPUT_NAME vulkan SOVERSION 1
                      C_VISIBILITY_PRESET default LIBRARY_OUTPUT_DIRECTORY failing_loader)
target_include_directories(failing_loader PRIVATE .. $<TARGET_PROPERTY:rt_core,INCLUDE_DIRECTORIES>)
target_compile_definitions(failing_loader PRIVATE REAL_LOADER="${VULKAN_LOADER}")
embed_shader(failing_loader idle.comp)
target_link_libraries(test_robustness_vulkan_calls PRIVATE failing_loader)
