#include "cli/manual/manual.h"

Offer option_offer(const Option *option) {
    if (option->kind == VALUE_CHOICE)
        return OFFER_CHOICES;
    const Line syntax = option_value_syntax(option);
    return strstr(syntax.text, "FILE")  ? OFFER_FILES
           : strstr(syntax.text, "DIR") ? OFFER_FOLDERS
                                        : OFFER_NOTHING;
}

void for_each_option(const Command *command, void (*visit)(const Command *, const Option *)) {
    for (const OptionGroup *group = option_groups; group->title; group++)
        if (group->commands & command->bit)
            for (const Option *option = group->options; option->name; option++)
                visit(command, option);
}

void print_choices(const Option *option) {
    for (size_t i = 0; option->choices[i]; i++)
        printf("%s%s", i ? " " : "", option->choices[i]);
}

void print_command_names(void) {
    for (size_t i = 0; commands[i].name; i++)
        printf("%s%s", i ? " " : "", commands[i].name);
}

void print_scene_names(void) {
    for (size_t i = 0; rt_builtin_scene_at(i); i++)
        printf("%s%s", i ? " " : "", rt_builtin_scene_at(i)->name);
}

void print_escaped(const char *text, const char *special) {
    for (; *text; text++)
        printf("%s%c", strchr(special, *text) ? "\\" : "", *text);
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*write)(void);
    } formats[] = {
        {"man", write_man}, {"bash", write_bash}, {"zsh", write_zsh}, {"fish", write_fish}};
    for (size_t i = 0; argc == 2 && i < sizeof formats / sizeof *formats; i++)
        if (strcmp(argv[1], formats[i].name) == 0) {
            formats[i].write();
            return (int)flush_stdout();
        }
    return (int)usage_error("usage: write_manual man|bash|zsh|fish");
}
