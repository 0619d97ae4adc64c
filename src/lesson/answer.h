/* Works a lesson's steps out on the real engine, each in a temporary folder with its own copy of the tables. */
#pragma once

#include "base/folder.h"
#include "lesson/lesson.h"
#include "plan/plan.h"

typedef struct {
    TemporaryFolder *folder;
    Recipe *given;  /* the tables as they are before the step: its target, if any, and its inputs */
    Recipe *result; /* gives what the step makes: the stack, or the target after the write */
    Plan *goal;     /* or NULL */
    char *value;    /* the answer to the question, or NULL if there is none */
    char *refusal;  /* the engine's message if it refuses the step, or NULL */
    char *sql;      /* or NULL */
} Answer;

/* A new array with an Answer for each step; their files go when it is freed.
 * NULL if a question has no answer, as when it names a column that is not there. */
GArray *lesson_answers(const Lesson *lesson, Problems *problems);

/* Letter case and the way that a list is separated do not count, and "y" or "int" will do. */
bool answer_matches(const Answer *answer, Ask ask, const char *guess);
/* Whether a plan of the learner's stacks the tables as the goal does. Reads no file. */
bool answer_is_reached(const Answer *answer, const Plan *plan);
/* A plan's query as lessons show it, or NULL if there is none. Reads no file. The caller frees it. */
char *lesson_sql(const Plan *plan);
/* The lesson with its answers, as printable text for a teacher. The caller frees it. */
char *lesson_answer_sheet(const Lesson *lesson, const GArray *answers);
