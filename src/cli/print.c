#include "cli/print.h"

#include "base/text.h"

#include <errno.h>
#include <stdio.h>

enum { MOST_OF_A_SORT = 12 };

static bool same_sort(const Problem *a, const Problem *b)
{
    return a->topic == b->topic && a->severity == b->severity;
}

/* How many of the first `count` problems are of the sort of `problem`. */
static size_t count_alike(const Problems *problems, size_t count, const Problem *problem, size_t enough)
{
    size_t alike = 0;
    for (size_t i = 0; i < count && alike < enough; i++)
        alike += same_sort(problems_at(problems, i), problem);
    return alike;
}

void print_problems(const Problems *problems)
{
    g_autoptr(Problems) grouped = problems_group(problems);
    for (size_t i = 0; i < grouped->len; i++) {
        const Problem *problem = problems_at(grouped, i);
        const size_t earlier = count_alike(grouped, i, problem, MOST_OF_A_SORT + 1);
        if (problem->topic == TOPIC_CLOSED_PIPE || earlier > MOST_OF_A_SORT)
            continue;
        const size_t left =
            earlier < MOST_OF_A_SORT ? 0 : count_alike(grouped, grouped->len, problem, SIZE_MAX) - earlier;
        g_autofree char *text =
            left > 1 ? g_strdup_printf("and %s more like that; rowstack check lists them all", text_count(left).text)
                     : problem_describe(problem);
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
