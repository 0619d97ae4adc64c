/* Starts data/spark/driver.py through spark-submit, and waits for it. */
#pragma once

#include "base/progress.h"
#include "recipe/recipe.h"

/* False, with the remedy, if spark-submit is not on PATH. */
bool spark_is_installed(Problems *problems);
/* `job` is the driver's JSON. Returns the lines of its counts, which the caller frees with g_strfreev.
 * NULL with an error, or without one if cancelled. Spark does not outlive the caller. */
char **spark_submit(const Recipe *recipe, const char *job, const Progress *progress, Problems *problems);
