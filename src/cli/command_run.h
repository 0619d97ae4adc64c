/* Running as a job, for the commands that share it. */
#pragma once

#include "cli/commands.h"

/* Runs a recipe that is in memory as the job of `file` (or NULL), where it is to be saved. */
ExitStatus command_run_recipe(const Recipe *recipe, const char *file);
/* A command's arguments less the first operand, which names a recipe, and less --every, --at and --cron. */
Recipe *command_overrides(const Recipe *arguments, const char **recipe_file);
