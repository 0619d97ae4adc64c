/* The rows that are set aside: the files of --rejects and --duplicates. Each appears whole, or not at all. */
#pragma once

#include "format/rows.h"
#include "plan/plan.h"

typedef struct Aside Aside;

/* Opens the files that the plan's recipe names. The plan must outlive it. */
Aside *aside_open(const Plan *plan, Problems *problems);
/* Saves the bad rows and the duplicates of a batch. Call it in the order of the rows. */
bool aside_add(Aside *aside, const Rows *rows, Problems *problems);
bool aside_commit(Aside *aside, Problems *problems);
void aside_free(Aside *aside);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Aside, aside_free)
