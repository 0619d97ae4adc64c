#include "base/problem.h"

#include "base/text.h"

#include <errno.h>
#include <inttypes.h>

static void problem_free(gpointer data)
{
    Problem *problem = data;
    g_free(problem->file);
    g_free(problem->column);
    g_free(problem->cause);
    g_free(problem->remedy);
    g_free(problem);
}

Problems *problems_new(void)
{
    return g_ptr_array_new_with_free_func(problem_free);
}

void problems_free(Problems *problems)
{
    if (problems)
        g_ptr_array_unref(problems);
}

static Problem *add_copy(Problems *problems, const Problem *problem)
{
    Problem *copy = g_memdup2(problem, sizeof *problem);
    copy->file = g_strdup(problem->file);
    copy->column = g_strdup(problem->column);
    copy->cause = g_strdup(problem->cause);
    copy->remedy = g_strdup(problem->remedy);
    g_ptr_array_add(problems, copy);
    return copy;
}

Problem *problems_add(Problems *problems, Severity severity, Topic topic, const char *file, uint64_t line,
                      const char *cause, ...)
{
    Problem *problem = add_copy(problems, &(Problem){.severity = severity, .topic = topic, .line = line});
    problem->file = g_strdup(file);
    va_list arguments;
    va_start(arguments, cause);
    problem->cause = g_strdup_vprintf(cause, arguments);
    va_end(arguments);
    return problem;
}

void problem_set_remedy(Problem *problem, const char *remedy, ...)
{
    va_list arguments;
    va_start(arguments, remedy);
    char *text = g_strdup_vprintf(remedy, arguments);
    va_end(arguments);
    g_free(problem->remedy);
    problem->remedy = text;
}

void problem_set_column(Problem *problem, const char *column)
{
    g_free(problem->column);
    problem->column = g_strdup(column);
}

bool problems_fail(Problems *problems, const char *file, const char *cause, ...)
{
    va_list arguments;
    va_start(arguments, cause);
    g_autofree char *text = g_strdup_vprintf(cause, arguments);
    va_end(arguments);
    problems_add(problems, SEVERITY_ERROR, TOPIC_GENERAL, file, 0, "%s", text);
    return false;
}

bool problems_fail_errno(Problems *problems, const char *file, const char *action)
{
    const int error = errno;
    const Topic topic = error == EPIPE ? TOPIC_CLOSED_PIPE : error == ECANCELED ? TOPIC_CANCELLED : TOPIC_GENERAL;
    problems_add(problems, SEVERITY_ERROR, topic, file, 0, "cannot %s: %s", action, g_strerror(error));
    return false;
}

bool problems_cancel(Problems *problems)
{
    problems_add(problems, SEVERITY_ERROR, TOPIC_CANCELLED, NULL, 0, "cancelled");
    return false;
}

void problems_extend(Problems *problems, const Problems *from)
{
    for (size_t i = 0; from && i < from->len; i++)
        add_copy(problems, problems_at(from, i));
}

const Problem *problems_error(const Problems *problems)
{
    for (size_t i = 0; problems && i < problems->len; i++)
        if (problems_at(problems, i)->severity == SEVERITY_ERROR)
            return problems_at(problems, i);
    return NULL;
}

/* These topics' causes quote each file's own values, but are one problem with one remedy. */
static bool groups_by_topic(Topic topic)
{
    return topic == TOPIC_ENCODING || topic == TOPIC_SHORT_ROW || topic == TOPIC_BAD_ROW || topic == TOPIC_UNITS_ROW ||
           topic == TOPIC_TOTALS_ROW || topic == TOPIC_HEADER || topic == TOPIC_DELIMITER ||
           topic == TOPIC_REPEATED_INPUT;
}

static char *group_key(const Problem *problem)
{
    const bool by_topic = problem->file && problem->remedy && groups_by_topic(problem->topic);
    return g_strdup_printf("%d\xff%d\xff%s\xff%s", (int)problem->severity, (int)problem->topic,
                           problem->column ? problem->column : "", by_topic ? problem->remedy : problem->cause);
}

static int compare_severity(gconstpointer a, gconstpointer b)
{
    return (int)(*(Problem *const *)a)->severity - (int)(*(Problem *const *)b)->severity;
}

Problems *problems_group(const Problems *problems)
{
    Problems *grouped = problems_new();
    g_autoptr(GHashTable) groups = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) members = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < problems->len; i++) {
        const Problem *problem = problems_at(problems, i);
        g_autofree char *key = group_key(problem);
        if (!g_hash_table_add(members, g_strconcat(key, "\xff", problem->file, NULL)))
            continue;
        Problem *first = g_hash_table_lookup(groups, key);
        if (first)
            first->other_files += 1 + problem->other_files;
        else
            g_hash_table_insert(groups, g_steal_pointer(&key), add_copy(grouped, problem));
    }
    g_ptr_array_sort(grouped, compare_severity);
    return grouped;
}

const char *topic_name(Topic topic)
{
    static const char *const names[] = {
#define X(id, name) name,
        PROBLEM_TOPICS(X)
#undef X
    };
    return names[topic];
}

const char *severity_name(Severity severity)
{
    static const char *const names[] = {"note", "warning", "error"};
    return names[severity];
}

char *problem_describe(const Problem *problem)
{
    g_autoptr(GString) text = g_string_new(problem->file);
    if (problem->file && problem->line)
        g_string_append_printf(text, ":%" PRIu64, problem->line);
    if (problem->file)
        g_string_append(text, ": ");
    g_string_append(text, problem->cause);
    if (problem->other_files)
        g_string_append_printf(text, " (likewise in %s more file%s)", text_count(problem->other_files).text,
                               text_plural(problem->other_files));
    if (problem->remedy)
        g_string_append_printf(text, "; %s", problem->remedy);
    return text_printable((Slice){text->str, text->len});
}
