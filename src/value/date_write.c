#include "value/calendar.h"

#include <stdlib.h>

enum { LONGEST_WITHOUT_FRACTION = 48 };

/* Each put_ function returns the new end. */

static char *put_two(char *out, int number, bool unpadded)
{
    if (!unpadded || number >= 10)
        *out++ = (char)('0' + number / 10);
    *out++ = (char)('0' + number % 10);
    return out;
}

static char *put_year(char *out, int year, DateLayout layout)
{
    if (!layout_has_short_year(layout))
        out = put_two(out, year / 100, false);
    return put_two(out, year % 100, false);
}

static char *put_separator(char *out, char separator)
{
    *out = separator;
    return out + (separator != '\0');
}

static char *put_named_day(char *out, const Date *date, DateLayout layout)
{
    const char *month = month_names[date->month - 1];
    return out + (layout == LAYOUT_DAY_NAME
                      ? g_snprintf(out, LONGEST_WITHOUT_FRACTION, "%d %.3s %04d", date->day, month, date->year)
                      : g_snprintf(out, LONGEST_WITHOUT_FRACTION, "%.3s %d, %04d", month, date->day, date->year));
}

static char *put_day(char *out, const Date *date, DateStyle style)
{
    if (style.layout == LAYOUT_DAY_NAME || style.layout == LAYOUT_NAME_DAY)
        return put_named_day(out, date, style.layout);
    const char separator = layout_separator(style.layout);
    const DateOrder order = layout_needs_order(style.layout) ? style.order : ORDER_YMD;
    if (order == ORDER_YMD)
        out = put_separator(put_year(out, date->year, style.layout), separator);
    out = put_separator(put_two(out, order == ORDER_DMY ? date->day : date->month, style.unpadded), separator);
    out = put_two(out, order == ORDER_DMY ? date->month : date->day, style.unpadded);
    return order == ORDER_YMD ? out : put_year(put_separator(out, separator), date->year, style.layout);
}

static char *put_zone(char *out, const Date *date)
{
    if (date->zone.data[0] != '+' && date->zone.data[0] != '-')
        return put_separator(out, 'Z');
    const int minutes = abs(date->offset_minutes);
    out = put_two(put_separator(out, date->zone.data[0]), minutes / 60, false);
    return put_two(put_separator(out, ':'), minutes % 60, false);
}

static char *put_time(char *out, const Date *date, Clock clock)
{
    out = put_separator(out, clock == CLOCK_T ? 'T' : ' ');
    out = put_two(out, clock == CLOCK_12 ? (date->hour + 11) % 12 + 1 : date->hour, clock == CLOCK_12);
    out = put_two(put_separator(out, ':'), date->minute, false);
    out = put_two(put_separator(out, ':'), date->second, false);
    if (date->fraction.size > 0)
        out = mempcpy(put_separator(out, '.'), date->fraction.data, date->fraction.size);
    if (clock == CLOCK_12)
        out = stpcpy(out, date->hour < 12 ? " AM" : " PM");
    return date->zone.size > 0 ? put_zone(out, date) : out;
}

bool date_write(const Date *date, DateStyle style, Buffer *out)
{
    if (layout_has_short_year(style.layout) && year_from_two_digits(date->year % 100) != date->year)
        return false;
    char *end = put_day(buffer_reserve(out, LONGEST_WITHOUT_FRACTION + date->fraction.size), date, style);
    if (date->clock != CLOCK_NONE)
        end = put_time(end, date, style.clock);
    out->size = (size_t)(end - out->data);
    return true;
}
