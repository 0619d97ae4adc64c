/* A lesson as its file gives it: small tables, and steps that stack them. rowstack-lesson(5) describes the form. */
#pragma once

#include "base/buffer.h"
#include "recipe/recipe.h"

typedef struct {
    char *name; /* "class_a.csv" */
    char *text;
} LessonTable;

/* The word after "ask:", what follows it, and what sort of guess is wanted. */
#define QUESTIONS(X)                                                                                                   \
    X(ROWS, "rows", "", "a number")                                                                                    \
    X(COLUMNS, "columns", "", "a number")                                                                              \
    X(DUPLICATES, "duplicates", "", "a number")                                                                        \
    X(NULLS, "nulls", "[COLUMN]", "a number")                                                                          \
    X(NAMES, "names", "", "names, from left to right")                                                                 \
    X(CELL, "cell", "ROW COLUMN", "a value, or null")                                                                  \
    X(KIND, "kind", "COLUMN", "integer, decimal, date or text")                                                        \
    X(REFUSES, "refuses", "", "yes or no")

typedef enum {
#define X(id, word, operands, hint) ASK_##id,
    QUESTIONS(X)
#undef X
        ASK_NOTHING
} Ask;

typedef struct {
    uint64_t line;
    char *text;
    char *command;  /* "rowstack a.csv b.csv" */
    Recipe *recipe; /* its paths are names of tables */
    Recipe *goal;   /* the recipe that the learner is to reach in the panes, or NULL */
    Ask ask;
    size_t row;   /* that is asked about, from 1 */
    char *column; /* that is asked about, or NULL */
    char *reveal; /* shown after the guess or at the goal; or NULL */
    char *sql;    /* shown in place of the plan's; or NULL */
} LessonStep;

typedef struct {
    char *path;
    char *title;
    char *about;    /* or NULL */
    GArray *tables; /* of LessonTable */
    GArray *steps;  /* of LessonStep; at least one */
} Lesson;

/* NULL, with the line, for anything that is not a lesson. A lesson can name no file but its own tables.
 * Not for two threads at once. */
Lesson *lesson_parse(Slice text, const char *path, Problems *problems);
Lesson *lesson_load(const char *path, Problems *problems);
void lesson_free(Lesson *lesson);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lesson, lesson_free)

/* The installed lessons in order, as an array that owns them. */
GPtrArray *lessons_installed(Problems *problems);

static inline const LessonStep *lesson_step(const Lesson *lesson, size_t index)
{
    return &g_array_index(lesson->steps, LessonStep, index);
}

/* "a number" */
const char *ask_hint(Ask ask);
