# The man page and the shells' completions, written from the program's own tables.
add_executable(write_manual bash.c fish.c main.c man.c zsh.c
               "$<FILTER:$<TARGET_OBJECTS:rt>,EXCLUDE,/main\\.c\\.o$>")
get_target_property(program_libraries rt LINK_LIBRARIES)
target_link_libraries(write_manual PRIVATE ${program_libraries})
target_include_directories(write_manual PRIVATE ${PROJECT_SOURCE_DIR}/src)

foreach(format man bash zsh fish)
  add_custom_command(OUTPUT rt.${format} COMMAND write_manual ${format} > rt.${format}
                     DEPENDS write_manual)
endforeach()
add_custom_target(manual ALL DEPENDS rt.man rt.bash rt.zsh rt.fish)
