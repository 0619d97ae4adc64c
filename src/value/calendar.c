#include "value/calendar.h"

#include <stdatomic.h>

/* GDate counts days from 0001-01-01 as 1. */
enum { EPOCH_DAY = 719163, YEARS_AHEAD = 20, LAST_YEAR = 9999 };

const char *const month_names[MONTHS] = {"January", "February", "March",     "April",   "May",      "June",
                                         "July",    "August",   "September", "October", "November", "December"};

static const int days_before_month[MONTHS + 1] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};

static bool is_leap(int year)
{
    return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

int days_in_month(int year, int month)
{
    return days_before_month[month] - days_before_month[month - 1] + (month == 2 && is_leap(year));
}

int year_from_two_digits(int digits)
{
    static atomic_int latest_year;
    int latest = atomic_load_explicit(&latest_year, memory_order_relaxed);
    if (latest == 0)
        latest_year = latest = date_from_wall_seconds(g_get_real_time() / G_USEC_PER_SEC).year + YEARS_AHEAD;
    return latest - (latest - digits) % 100;
}

char layout_separator(DateLayout layout)
{
    static const char separators[] = {[LAYOUT_ISO] = '-',         [LAYOUT_YEAR_SLASH] = '/', [LAYOUT_YEAR_DOT] = '.',
                                      [LAYOUT_SLASH] = '/',       [LAYOUT_DOT] = '.',        [LAYOUT_DASH] = '-',
                                      [LAYOUT_SHORT_SLASH] = '/', [LAYOUT_SHORT_DOT] = '.',  [LAYOUT_SHORT_DASH] = '-'};
    return separators[layout];
}

int64_t date_days(const Date *date)
{
    const int64_t years = date->year - 1;
    return years * 365 + years / 4 - years / 100 + years / 400 + days_before_month[date->month - 1] +
           (date->month > 2 && is_leap(date->year)) + date->day - EPOCH_DAY;
}

int64_t date_wall_seconds(const Date *date)
{
    return date_days(date) * SECONDS_PER_DAY + date->hour * 3600 + date->minute * 60 + date->second;
}

int32_t date_nanoseconds(const Date *date)
{
    int32_t nanoseconds = 0;
    for (size_t i = 0; i < 9 && date->fraction.size > 0; i++)
        nanoseconds = nanoseconds * 10 + (i < date->fraction.size ? date->fraction.data[i] - '0' : 0);
    return nanoseconds;
}

Date date_from_wall_seconds(int64_t seconds)
{
    const int time = (int)((seconds % SECONDS_PER_DAY + SECONDS_PER_DAY) % SECONDS_PER_DAY);
    const int64_t last_day = date_days(&(Date){.year = LAST_YEAR, .month = MONTHS, .day = 31}) + EPOCH_DAY;
    const int64_t number = (seconds - time) / SECONDS_PER_DAY + EPOCH_DAY;
    GDate day;
    g_date_clear(&day, 1);
    g_date_set_julian(&day, (guint32)CLAMP(number, 1, last_day));
    return (Date){.clock = CLOCK_24,
                  .year = g_date_get_year(&day),
                  .month = (int)g_date_get_month(&day),
                  .day = g_date_get_day(&day),
                  .hour = time / 3600,
                  .minute = time / 60 % 60,
                  .second = time % 60,
                  .padded = true};
}
