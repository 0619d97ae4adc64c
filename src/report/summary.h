/* What a plan will do, for people. All texts are printable, and returned strings are the caller's to free. */
#pragma once

#include "plan/plan.h"

/* One line of "What will happen": merged | regoin -> region | feb.csv, 3 rows */
typedef struct {
    /* "merged", "renamed", "filled", "missing", "respelt", "typed", "added", "dropped", "filtered" or "distinct" */
    const char *verb;
    char *what;
    char *where; /* one input by name, or how many; "" if it is about the whole */
} Change;

/* A new array of Change that frees their texts. Empty if rows are just stacked. */
GArray *report_changes(const Plan *plan);
/* "3 inputs, 9 rows in; 6 columns out", with a ~ before rows that are estimated. */
char *report_size_line(const Plan *plan);
/* `count` inputs by the first of them: "feb.csv and 60 more". */
char *report_inputs(const Plan *plan, size_t first, size_t count);

typedef struct {
    char text[16];
} LayoutName;

/* A, B ... Z, AA, AB */
LayoutName report_layout_name(size_t layout);
