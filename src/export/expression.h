/* The SQL for one input's values: nulls, fills, spellings and the date range. */
#pragma once

#include "export/draft.h"

/* Whether a column of the output can keep the type that all its inputs declare. Any other is text. */
bool expression_keeps_type(const Draft *draft, size_t column);
/* What an input puts into a column of the output, or NULL for nothing. */
const char *expression_of_feed(Draft *draft, size_t input, size_t column, bool keeps_type);
/* The condition for the input's date range, or NULL if it has none. */
const char *expression_of_range(Draft *draft, size_t input);
/* Whether the column may hold the empty string, as far as is proved. */
bool expression_may_be_blank(const Draft *draft, size_t column);
