/* The commands. Each takes its command line as a recipe, operands as OPT_INPUTS, and prints its own messages. */
#pragma once

#include "recipe/recipe.h"

typedef enum { STATUS_DONE = 0, STATUS_REFUSED = 1, STATUS_USAGE = 2 } ExitStatus;

ExitStatus command_stack(const Recipe *arguments);
ExitStatus command_check(const Recipe *arguments);
ExitStatus command_run(const Recipe *arguments);
ExitStatus command_schedule(const Recipe *arguments);
ExitStatus command_unschedule(const Recipe *arguments);
ExitStatus command_jobs(const Recipe *arguments);
ExitStatus command_sql(const Recipe *arguments);
ExitStatus command_import(const Recipe *arguments);
