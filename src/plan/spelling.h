/* How one input spells the dates or numbers of one column. */
#pragma once

#include "plan/builder.h"

typedef struct {
    size_t member;
    size_t column; /* the input's; PLAN_NONE for a filled-in value */
    const Facts *facts;
    Type declared;

    Family family;   /* what most of its values are */
    uint8_t reading; /* a DateOrder or DecimalMark; 0 if the values do not depend on one, or cannot prove it */
    bool is_unproved;
} Spelling;

/* The spelling of a column of an input or the target. With `family` FAMILY_NONE, the values say which. */
Spelling spelling_of(const Builder *builder, size_t member, size_t column, Family family);
/* The same for a value that is filled in. `facts` is its memory. */
Spelling spelling_of_value(const Builder *builder, size_t member, const char *value, Facts *facts, Family family);
/* The DateOrder or DecimalMark to read with. */
uint8_t spelling_reading(const Spelling *spelling);
bool spelling_is_standard(const Spelling *spelling);

/* Asks for the proof that the spelling holds for every row: by every value if `closely`, or if the sample cannot tell.
 */
bool spelling_need(const Builder *builder, const Spelling *spelling, bool closely);
/* Adds the problem of an unproved spelling. `effect` says what follows from it. */
void spelling_report(const Builder *builder, const Spelling *spelling, Severity severity, const char *name,
                     const char *effect);
/* Warns if the values overruled a --date-order or --decimal that was given for all inputs. */
void spelling_report_overruling(const Builder *builder, const Spelling *spelling);

/* The spellings of one family in one column, as far as they were added. All zero is none. */
typedef struct {
    size_t count, grouped_count;
    uint16_t layouts;
    uint8_t clocks, reading;
    bool has_ungrouped;
    bool has_unproved, differ;
} Agreement;

void agreement_add(Agreement *agreement, const Spelling *spelling);
