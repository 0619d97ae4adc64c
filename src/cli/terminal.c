#include "cli/terminal.h"

#include "base/io.h"
#include "cli/runner.h"

#include <fcntl.h>
#include <glib.h>
#include <stdio.h>
#include <termios.h>
#include <unistd.h>

bool terminal_is_ours(int fd)
{
    return tcgetpgrp(fd) == getpgrp();
}

static Answer ask_on(int terminal, const char *question)
{
    tcflush(terminal, TCIFLUSH);
    dprintf(terminal, "%s [y/N] ", question);
    // One read takes one line, and a signal ends it, even one that came first.
    char line[256] = {0};
    const ssize_t size = io_read_patiently(terminal, line, sizeof line - 1, runner_catch_signals());
    if (size <= 0 || line[size - 1] != '\n')
        dprintf(terminal, "\n");
    g_strstrip(line);
    return g_ascii_strcasecmp(line, "y") == 0 || g_ascii_strcasecmp(line, "yes") == 0 ? ANSWER_YES : ANSWER_NO;
}

Answer terminal_ask(const char *question)
{
    const int terminal = open("/dev/tty", O_RDWR | O_CLOEXEC);
    if (terminal < 0)
        return ANSWER_NO_TERMINAL;
    const Answer answer = terminal_is_ours(terminal) ? ask_on(terminal, question) : ANSWER_NO_TERMINAL;
    close(terminal);
    return answer;
}
