/* What the tests of recipes and jobs share. */
#pragma once

#include "tests/support/support.h"

#define HEADER "sku,qty\n"
#define ROW_A "K7,4\n"
#define ROW_B "M2,9\n"
#define ROW_C "P5,1\n"

/* Like scratch_enter, with a stand-in crontab first on PATH that keeps its lines in ~/crontab. */
int jobs_enter(void **state);
int jobs_leave(void **state);
#define JOB_TEST(test) cmocka_unit_test_setup_teardown(test, jobs_enter, jobs_leave)

/* Runs the line again and again until it succeeds. */
void wait_until(const char *line);
/* Starts `rowstack run slow.yaml`, which reads the pipe slow.csv into slow-out.csv, and waits until it is running.
 * Returns the end to write to. The process's id is in the file pid. */
int start_slow_job(void);
