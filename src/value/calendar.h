/* What reading and writing dates share. */
#pragma once

#include "value/date.h"

enum { MONTHS = 12, SECONDS_PER_DAY = 86400 };

extern const char *const month_names[MONTHS];

int days_in_month(int year, int month);
/* The year with these last two digits, between 80 years back and 20 ahead. */
int year_from_two_digits(int digits);
/* What stands between the parts of a numeric layout, or 0. */
char layout_separator(DateLayout layout);

static inline bool layout_has_short_year(DateLayout layout)
{
    return layout >= LAYOUT_SHORT_SLASH;
}
