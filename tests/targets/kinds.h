/* One target of each kind, for tests of what holds for all. Call them between postgres_start and postgres_stop. */
#pragma once

#include "tests/support/support.h"

#define POSTGRES_TABLE "postgresql:///test::t"

/* Runs a test for each kind of target, in a scratch folder, with the target's name in $T. */
int run_for_each_target(const char *name, CMUnitTestFunction test);
#define FOR_EACH_TARGET(test) run_for_each_target(#test, test)

const char *target_name(void);
bool target_is(const char *name);
/* Removes the target. */
void target_remove(void);

/* A file of rows `K1,1` and so on under `sku,qty`. */
void put_numbered_rows(const char *path, int count);
/* No hidden file is left in the working folder or below. */
void expect_no_leftovers(void);
