/* A plan as SQL that gives the same rows. */
#pragma once

#include "plan/plan.h"

/* The query, in lines that each end in a newline; the caller frees it. It reads no file, so any thread may call it.
 * NULL if the plan has an error, or with an error that names what the dialect cannot say.
 * The text holds users' names and values as they are: pass each line through text_printable for a terminal. */
char *sql_of_plan(const Plan *plan, SqlDialect dialect, Problems *problems);
