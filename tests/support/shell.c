#include "support/shell.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/check.h"
#include "support/scratch.h"

static void redirect(int stream, const char *path) {
    if (dup2(open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NOCTTY | O_CLOEXEC, 0600), stream) < 0)
        _exit(127);
}

static pid_t start(const char *command, const char *err_path) {
    const char *out_path = scratch_path(".stdout"), *folder = scratch_path("");
    const pid_t process = fork();
    assert_true(process >= 0);
    if (process == 0) {
        redirect(STDOUT_FILENO, out_path);
        redirect(STDERR_FILENO, err_path);
        if (chdir(folder) == 0)
            execl("/bin/sh", "sh", "-c", "PATH=$1:$PATH; eval \"$2\"", "sh", BINARY_DIR, command,
                  (char *)NULL);
        _exit(127);
    }
    return process;
}

static int finish(pid_t process) {
    int status;
    assert_int_equal(waitpid(process, &status, 0), process);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

static void read_start(const char *name, char *text, size_t size) {
    FILE *file = fopen(scratch_path(name), "rb");
    assert_non_null(file);
    text[fread(text, 1, size - 1, file)] = '\0';
    fclose(file);
}

const Outcome *shell(const char *format, ...) {
    static Outcome outcome;
    char command[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);

    outcome.code = finish(start(command, scratch_path(".stderr")));
    read_start(".stdout", outcome.out, sizeof outcome.out);
    read_start(".stderr", outcome.err, sizeof outcome.err);
    // CTest looks for these in a test's own output, where they would not show.
    if (strstr(outcome.out, "Validation ") || strstr(outcome.err, "Validation "))
        fail_msg("%s: %s%s", command, outcome.out, outcome.err);
    return &outcome;
}

const char *shell_ok(const char *command) {
    const Outcome *outcome = shell("%s", command);
    if (outcome->code != 0)
        fail_msg("%s: exit %d: %s%s", command, outcome->code, outcome->out, outcome->err);
    return outcome->out;
}

void assert_refused(const char *command, int code, const char *text) {
    const Outcome *outcome = shell("%s", command);
    const char *line = outcome->err;
    const bool one_line = strncmp(line, "rt: ", 4) == 0 && strcspn(line, "\n") + 1 == strlen(line);
    if (outcome->code != code || !one_line || !strstr(line, text) || outcome->out[0])
        fail_msg("%s: expected exit %d and one line with \"%s\", got exit %d: %s%s", command, code,
                 text, outcome->code, outcome->out, line);
}

void assert_contains(const char *text, const char *part) {
    if (!strstr(text, part))
        fail_msg("no \"%s\" in \"%s\"", part, text);
}

void terminal_start(Terminal *terminal, const char *command) {
    *terminal = (Terminal){.screen = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC)};
    assert_true(terminal->screen >= 0 && unlockpt(terminal->screen) == 0);
    char in_place_of_shell[4096];
    snprintf(in_place_of_shell, sizeof in_place_of_shell, "exec %s", command);
    terminal->process = start(in_place_of_shell, ptsname(terminal->screen));
}

static bool read_more(Terminal *terminal) {
    const ssize_t count = read(terminal->screen, terminal->shown + terminal->length,
                               sizeof terminal->shown - 1 - terminal->length);
    if (count > 0)
        terminal->length += (size_t)count;
    return count > 0;
}

void terminal_await(Terminal *terminal, const char *text) {
    while (!strstr(terminal->shown, text) && read_more(terminal))
        continue;
    assert_contains(terminal->shown, text);
}

int terminal_finish(Terminal *terminal) {
    while (read_more(terminal))
        continue;
    close(terminal->screen);
    return finish(terminal->process);
}
