/* What all inputs put into one column, while its kind and spelling are decided. */
#pragma once

#include "plan/spelling.h"

typedef struct {
    Spelling spelling;
    Type type;         /* of its values */
    Feed *feed;        /* NULL for the target */
    Facts value_facts; /* of a value that is filled in */
} Share;

typedef struct {
    const Builder *builder;
    PlanColumn *column;
    Share *shares; /* one for each input that gives it values, then the target's if its rows stay */
    size_t count;
    Typing typing;
    bool is_fixed;       /* its kind is not up to the values: --type, or a table's own */
    Family standardised; /* the family that its kind wants in the standard spelling, or FAMILY_NONE */
} Shares;

/* Decides which feeds are respelt, and how. */
void column_spell(const Shares *shares);
