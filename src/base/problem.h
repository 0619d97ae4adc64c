/* Problems are values: the engine collects them, and only the front ends print.
 *
 * A function that takes a Problems and returns false or NULL has added an error to it.
 * A list belongs to one thread at a time. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR } Severity;

/* What a problem is about, for front ends that offer a fix and for grouping. */
#define PROBLEM_TOPICS(X)                                                                                              \
    X(GENERAL, "general")                                                                                              \
    X(USAGE, "usage")                                                                                                  \
    X(CANCELLED, "cancelled")                                                                                          \
    X(CLOSED_PIPE, "closed-pipe") /* the reader of the output went away: ends the run quietly */                       \
    X(LIMIT, "limit")                                                                                                  \
    X(INPUT, "input")                                                                                                  \
    X(REPEATED_INPUT, "repeated-input")                                                                                \
    X(ENCODING, "encoding")                                                                                            \
    X(DELIMITER, "delimiter")                                                                                          \
    X(HEADER, "header")                                                                                                \
    X(UNITS_ROW, "units-row")                                                                                          \
    X(TOTALS_ROW, "totals-row")                                                                                        \
    X(SHORT_ROW, "short-row")                                                                                          \
    X(BAD_ROW, "bad-row")                                                                                              \
    X(UNMATCHED, "unmatched") /* a setting names a column or pattern that nothing has */                               \
    X(COLLISION, "collision")                                                                                          \
    X(MISSING, "missing-column")                                                                                       \
    X(TWIN, "likely-twin")                                                                                             \
    X(KINDS, "kinds")                                                                                                  \
    X(PAIRING, "pairing")                                                                                              \
    X(UNCONFIRMED, "unconfirmed")                                                                                      \
    X(RESPELT, "respelt")                                                                                              \
    X(DATE_ORDER, "date-order")                                                                                        \
    X(DECIMAL_MARK, "decimal-mark")                                                                                    \
    X(VIEW, "view") /* inside a view, where the outer recipe cannot mend it */                                         \
    X(DRIFT, "drift")                                                                                                  \
    X(TARGET, "target")

typedef enum {
#define X(id, name) TOPIC_##id,
    PROBLEM_TOPICS(X)
#undef X
} Topic;

/* Texts hold users' data as it is: pass them through text_printable before showing them. */
typedef struct {
    Severity severity;
    Topic topic;
    char *file;    /* the input's path as typed, a recipe or the target; or NULL */
    uint64_t line; /* 0 if none */
    char *column;  /* or NULL */
    char *cause;
    char *remedy;       /* or NULL */
    size_t other_files; /* how many more files have it; set by problems_group */
} Problem;

/* An array that owns its Problem elements. */
typedef GPtrArray Problems;

Problems *problems_new(void);
void problems_free(Problems *problems);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Problems, problems_free)

static inline Problem *problems_at(const Problems *problems, size_t index)
{
    return problems->pdata[index];
}

/* Returns the new problem, which the list owns, so that a remedy or column can be added. */
Problem *problems_add(Problems *problems, Severity severity, Topic topic, const char *file, uint64_t line,
                      const char *cause, ...) G_GNUC_PRINTF(6, 7);
void problem_set_remedy(Problem *problem, const char *remedy, ...) G_GNUC_PRINTF(2, 3);
void problem_set_column(Problem *problem, const char *column);

/* Adds a general error and returns false. */
bool problems_fail(Problems *problems, const char *file, const char *cause, ...) G_GNUC_PRINTF(3, 4);
/* The same for the current errno, as "cannot ACTION: reason". EPIPE becomes TOPIC_CLOSED_PIPE. */
bool problems_fail_errno(Problems *problems, const char *file, const char *action);

/* Adds the error that says the work was cancelled, and returns false. */
bool problems_cancel(Problems *problems);

/* Copies every problem of `from`, which may be NULL. */
void problems_extend(Problems *problems, const Problems *from);
/* The first error, or NULL. `problems` may be NULL. */
const Problem *problems_error(const Problems *problems);
/* A new list, errors last, in which one problem of many files stands once. */
Problems *problems_group(const Problems *problems);

const char *topic_name(Topic topic);
const char *severity_name(Severity severity);
/* "FILE:LINE: cause; remedy", safe for a terminal. The caller frees it. */
char *problem_describe(const Problem *problem);
