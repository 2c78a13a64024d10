add_executable(rt
  agreement.c arguments.c bench.c claims.c commands.c console.c delivery.c diff.c help.c inbox.c
  lists.c main.c merge.c opener.c options.c outbox.c outputs.c plan.c progress.c render.c report.c
  signals.c stage.c subject.c suggestion.c values.c vecadd.c)
target_link_libraries(rt PRIVATE rt::rtrender_static PkgConfig::jansson)
set_target_properties(rt PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
