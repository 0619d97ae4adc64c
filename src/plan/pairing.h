/* The pairing of a layout with the first input, when stacking by position. */
#pragma once

#include "plan/plan.h"

typedef struct {
    size_t column;            /* of the plan */
    const char *name, *under; /* the layout's name and the first input's; NULL where one has too few columns */
    Kind kind, under_kind;
    bool names_cross;   /* the name stands elsewhere in the first input */
    bool kinds_clash;   /* a refusal, until --type settles it */
    size_t clash_input; /* the first input of the layout that clashes */
} Pair;

/* A new array of Pair, left to right. Strings are the plan's. */
GArray *pairing_of(const Plan *plan, size_t layout);
/* Whether a layout could be confirmed: its count of columns and its kinds are no refusal. */
bool pairing_is_possible(const Plan *plan, size_t layout);
/* Records the yes for a layout's header, and the first input's, in a recipe. */
void pairing_accept(const Plan *plan, size_t layout, Recipe *recipe);
