add_executable(rt
  agreement.c arguments.c bench.c commands.c console.c diff.c help.c lists.c main.c opener.c
  options.c outputs.c progress.c render.c report.c signals.c stage.c subject.c suggestion.c
  delivery.c inbox.c merge.c outbox.c plan.c values.c vecadd.c)
target_link_libraries(rt PRIVATE rt::rtrender_static PkgConfig::jansson)
set_target_properties(rt PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
