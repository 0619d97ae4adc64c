/* What the plan does to a batch before distinct: match, filter, fill, spell, and check. */
#pragma once

#include "format/rows.h"
#include "plan/plan.h"

/* Shows a batch of one input through `rows`, as the first `lanes` columns of the plan. */
void steps_apply(const Plan *plan, size_t input, Batch *batch, Rows *rows, size_t lanes);
/* The bytes of an input to take at a time, so that a batch stays small under a much wider output; 0 for the usual. */
size_t steps_block_size(const Plan *plan, size_t input);
