/* Finds columns that are probably one column under two names. A wrong merge is worse than a missed one. */
#pragma once

#include "plan/plan.h"

/* A new array of Suggestion that frees their reasons. No column is `from` twice, or both `from` and `into`, and
 * accepting them all never puts two columns of one input together.
 *
 * Reads the plan's columns (name, role, type, holders, first_seen), feeds, layouts and survey. Dropped columns are
 * passed over. */
GArray *suggest_merges(const Plan *plan);
