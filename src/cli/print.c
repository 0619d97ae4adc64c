#include "cli/print.h"

#include "base/text.h"

#include <errno.h>
#include <stdio.h>

void print_problems(const Problems *problems)
{
    g_autoptr(Problems) grouped = problems_group(problems);
    for (size_t i = 0; i < grouped->len; i++) {
        if (problems_at(grouped, i)->topic == TOPIC_CLOSED_PIPE)
            continue;
        g_autofree char *text = problem_describe(problems_at(grouped, i));
        fprintf(stderr, "rowstack: %s\n", text);
    }
}

ExitStatus refusal_status(const Problems *problems)
{
    const Problem *error = problems_error(problems);
    return error && error->topic == TOPIC_USAGE && !error->file ? STATUS_USAGE : STATUS_REFUSED;
}

ExitStatus print_refusal(const Problems *problems)
{
    print_problems(problems);
    return refusal_status(problems);
}

static G_GNUC_PRINTF(1, 0) void print_formatted(const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    g_autofree char *safe = text_printable(slice_of(text));
    fprintf(stderr, "rowstack: %s\n", safe);
}

void print_remark(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_formatted(format, arguments);
    va_end(arguments);
}

ExitStatus print_usage_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_formatted(format, arguments);
    va_end(arguments);
    return STATUS_USAGE;
}

ExitStatus print_output(const char *text)
{
    if ((fputs(text, stdout) != EOF && fflush(stdout) == 0) || errno == EPIPE)
        return STATUS_DONE;
    print_remark("cannot write to standard output: %s", g_strerror(errno));
    return STATUS_REFUSED;
}
