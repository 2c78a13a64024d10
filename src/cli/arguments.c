#include "arguments.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "commands.h"
#include "options.h"
#include "outputs.h"
#include "suggestion.h"
#include "values.h"

static bool looks_like_option(const char *word) {
    return word[0] == '-' && word[1] != '\0';
}

// "--name" of "--name=value".
static Line option_name(const char *word) {
    return line_format("%.*s", (int)strcspn(word, "="), word);
}

// The command is the first operand, so options may stand before it. NULL if none is named.
static char **find_command_word(char **words) {
    for (; *words && looks_like_option(*words); words++) {
        // "--name=value" is not found, and needs no skip.
        const Option *option = option_find(*words, ANY_COMMAND);
        if (strcmp(*words, "--") == 0)
            return NULL;
        if (option && option->kind != VALUE_NONE && words[1])
            words++;
    }
    return *words && command_find(*words) ? words : NULL;
}

static ExitCode refuse_option(const char *name, const Command *command) {
    if (option_find(name, ANY_COMMAND))
        return usage_error("%s does not apply to 'rt %s'", name, command->name);

    Suggestion suggestion = {.typed = name};
    for (const OptionGroup *group = option_groups; group->title; group++)
        if (group->commands & command->bit)
            for (const Option *option = group->options; option->name; option++)
                suggestion_consider(&suggestion, option->name);
    return suggestion_report(&suggestion, "option", "see 'rt --help'");
}

// Leaves `*cursor` on the last word that belongs to the option.
static ExitCode parse_option(Arguments *arguments, char ***cursor) {
    const char *word = **cursor, *equals = strchr(word, '=');
    const Line name = option_name(word);
    const Option *option = option_find(name.text, arguments->command->bit);
    if (!option)
        return refuse_option(name.text, arguments->command);
    if (option->kind == VALUE_NONE)
        return equals ? usage_error("%s takes no value", name.text)
                      : value_store(arguments, option, NULL);

    const char *value = equals ? equals + 1 : *++*cursor;
    if (!value || !*value || (!equals && strncmp(value, "--", 2) == 0)) {
        const Line syntax = option_value_syntax(option);
        return usage_error("%s needs a value: %s", name.text, syntax.text);
    }
    return value_store(arguments, option, value);
}

// A bare word that is neither a built-in scene nor a file is a slip, perhaps for a command.
static ExitCode check_scene_name(const char *name, bool may_be_command) {
    if (strpbrk(name, "./") || access(name, F_OK) == 0)
        return EXIT_DONE;
    Suggestion suggestion = {.typed = name};
    for (size_t i = 0; rt_builtin_scene_at(i); i++) {
        if (strcmp(name, rt_builtin_scene_at(i)->name) == 0)
            return EXIT_DONE;
        suggestion_consider(&suggestion, rt_builtin_scene_at(i)->name);
    }
    if (!may_be_command)
        return suggestion_report(&suggestion, "scene", "see 'rt scenes'");
    for (const Command *command = commands; command->name; command++)
        suggestion_consider(&suggestion, command->name);
    return suggestion_report(&suggestion, "scene or command", "see 'rt scenes' and 'rt --help'");
}

static ExitCode check_combination(const Arguments *arguments) {
    const Command *command = arguments->command;
    const Words *operands = &arguments->operands;
    for (size_t i = 0; command->takes_scenes && i < operands->count; i++)
        if (check_scene_name(operands->items[i], i == 0 && !arguments->command_named) != EXIT_DONE)
            return EXIT_USAGE;
    if (operands->count > command->most_operands)
        return usage_error("unexpected argument '%s'; usage: %s",
                           operands->items[command->most_operands], command->usage);
    if (operands->count < command->least_operands)
        return usage_error("too few arguments; usage: %s", command->usage);
    if (arguments->device && arguments->backend.value == RT_BACKEND_CPU)
        return usage_error("--device picks a GPU, so it cannot go with --backend cpu");
    if (arguments->json && outputs_include_stdout(arguments))
        return usage_error("'-o -' and --json cannot share standard output");
    return EXIT_DONE;
}

ExitCode arguments_parse(Arguments *arguments, int count, char **words) {
    char **command_word = find_command_word(words);
    *arguments = (Arguments){
        .command = command_find(command_word ? *command_word : "render"),
        .command_named = command_word != NULL,
        .operands.items = calloc((size_t)count + 1, sizeof(char *)),
        .outputs.items = calloc((size_t)count + 1, sizeof(char *)),
    };
    if (!arguments->operands.items || !arguments->outputs.items)
        return failure("out of memory");

    bool options_ended = false;
    for (char **cursor = words; *cursor; cursor++) {
        if (options_ended || !looks_like_option(*cursor)) {
            if (cursor != command_word)
                words_append(&arguments->operands, *cursor);
        } else if (strcmp(*cursor, "--") == 0) {
            options_ended = true;
        } else if (parse_option(arguments, &cursor) != EXIT_DONE) {
            return EXIT_USAGE;
        }
    }
    return arguments->help || arguments->version ? EXIT_DONE : check_combination(arguments);
}

void arguments_free(Arguments *arguments) {
    free(arguments->operands.items);
    free(arguments->outputs.items);
}
