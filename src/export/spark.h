/* Runs a recipe on Apache Spark, from CSV or Parquet files into a folder of parts. Row order is not kept. */
#pragma once

#include "run/run.h"

/* Stands in for run_stack, with the same contract. It starts Spark from PATH, on the recipe's --master or else in local
 * mode, and stops it if `options.progress` is cancelled. */
Outcome *spark_run(const Recipe *recipe, Survey *survey, RunOptions options);
