/* Dates in SQL. They stay text, which keeps every digit of a fraction and lets n/a pass through. */
#pragma once

#include "export/draft.h"

/* One column of one input, on its way into SQL. */
typedef struct {
    const Input *input;
    const char *name;
    Type declared;
    Facts facts;
    const char *text; /* its value as text */
} Operand;

static inline bool facts_may_be_blank(const Facts *facts)
{
    return facts->proved < WATCH_VALUES || (facts->seen & SEEN_EMPTY_STRING);
}

/* These return NULL for what the dialect cannot say. */

/* The value as the column spells it. */
const char *dates_respelt(Draft *draft, const Operand *operand, DateOrder order, const PlanColumn *column);
/* The condition that keeps the rows of a range. */
const char *dates_in_range(Draft *draft, const Operand *operand, const DateFilter *filter);
