target_sources(rt_core PRIVATE asset.c)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET GLOBAL jansson)
target_link_libraries(rt_core PUBLIC PkgConfig::jansson)
target_sources(rt_core PRIVATE json.c scene_edit.c scene_edit_materials.c)
target_sources(rt_core PRIVATE builtin.c field.c formats.c load.c scene_file.c scene_materials.c
               scene_models.c scene_objects.c scene_reader.c suggest.c)

file(GLOB builtin_files CONFIGURE_DEPENDS
     ${PROJECT_SOURCE_DIR}/scenes/*.json ${PROJECT_SOURCE_DIR}/scenes/*.png)
set(builtin_table ${CMAKE_CURRENT_BINARY_DIR}/builtin_files.c)
add_custom_command(
  OUTPUT ${builtin_table}
  COMMAND ${CMAKE_COMMAND} "-DFILES=${builtin_files}" -DOUTPUT=${builtin_table}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_files.cmake
  DEPENDS embed_files.cmake ${builtin_files}
  COMMENT "Embedding the built-in scenes"
  VERBATIM)
add_custom_target(builtin_table DEPENDS ${builtin_table})
add_dependencies(rt_core builtin_table)
target_sources(rt_core PRIVATE ${builtin_table})
add_subdirectory(gltf)
target_sources(rt_core PRIVATE map_pixels.c maps.c mtl.c mtl_material.c names.c obj.c ply.c
                               ply_header.c polygon.c scanner.c stl.c surface.c surface_meshes.c)
