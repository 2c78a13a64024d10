// rt --help and rt --version.
#include <stdio.h>
#include <string.h>

#include "commands.h"
#include "options.h"
#include "subject.h"

enum { TERM_WIDTH = 19 };

static void print_option(const Option *option) {
    const Line term = option_term(option);
    if (strlen(term.text) > TERM_WIDTH + 1)
        printf("  %s\n  %*s  %s\n", term.text, TERM_WIDTH, "", option->help);
    else
        printf("  %-*s %s\n", TERM_WIDTH + 1, term.text, option->help);
}

static void print_overview(void) {
    printf("rt: a path tracer for any GPU or none\n\nUsage:\n");
    for (const Command *command = commands; command->name; command++)
        printf("  %-30s %s\n", command->usage, command->summary);
    printf("\nThe default scene is '" DEFAULT_SCENE "', and the default output is out/SCENE.png.\n"
           "With several scenes, {name} in -o stands for each one's name.\n"
           "The options below are for rendering; 'rt COMMAND --help' shows the others.\n");
}

ExitCode run_help(const Arguments *arguments) {
    const Command *command = arguments->command;
    if (arguments->command_named)
        printf("Usage: %s\n\n%s.\n", command->usage, command->summary);
    else
        print_overview();

    for (const OptionGroup *group = option_groups; group->title; group++) {
        if (!(group->commands & command->bit))
            continue;
        printf("\n%s:\n", group->title);
        for (const Option *option = group->options; option->name; option++)
            print_option(option);
    }
    return EXIT_DONE;
}

ExitCode run_version(const Arguments *arguments) {
    if (arguments->json)
        return print_json(json_pack("{ss}", "version", rt_version()));
    printf("rt %s\n", rt_version());
    return EXIT_DONE;
}
