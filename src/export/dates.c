#include "export/dates.h"

#include "value/calendar.h"

enum { LAST_NANOSECOND = 999999999, CAST_SECOND_DIGITS = 6 };

static bool has_zones(const Facts *facts)
{
    return (facts->zones & ~ZONE_WALL) != 0;
}

static bool is_iso(const Facts *facts)
{
    return (facts->layouts & ~(1 << LAYOUT_ISO)) == 0 && !(facts->seen & SEEN_UNPADDED);
}

/* `changed` for the dates of a column. Blanks and placeholders such as n/a stay as they are, or else become null. */
static const char *only_for_dates(Draft *draft, const Operand *operand, const char *changed, bool others_stay)
{
    if (operand->facts.placeholders == 0 && !facts_may_be_blank(&operand->facts))
        return changed;
    return draft_format(draft, "CASE WHEN substr(%s, 1, 1) BETWEEN '0' AND '9' THEN %s%s%s END", operand->text, changed,
                        others_stay ? " ELSE " : "", others_stay ? operand->text : "");
}

/* Not for SQLite. In `by`, \1 stands for the first group. */
static const char *replace_pattern(Draft *draft, const char *text, const char *pattern, const char *by)
{
    g_autofree char *replacement = g_strdelimit(g_strdup(by), "\\", draft_is(draft, SQL_SPARK) ? '$' : '\\');
    return draft_format(draft, "regexp_replace(%s, '%s', %s)", text, pattern, draft_literal(draft, replacement));
}

static const char *full_year(Draft *draft, const char *digits)
{
    const int century = year_from_two_digits(0) / 100;
    int turn = 1;
    while (turn < 100 && year_from_two_digits(turn) / 100 == century)
        turn++;
    return draft_format(draft, "CASE WHEN %s <= '%02d' THEN '%d' ELSE '%d' END || %s", digits, turn - 1, century,
                        century - 1, digits);
}

/* The day of each date, as 2026-03-04. NULL unless the column has one layout, of digits and separators. */
static const char *iso_day(Draft *draft, const Operand *operand, DateOrder order)
{
    const Facts *facts = &operand->facts;
    if (facts->numbers + facts->others > 0)
        return NULL;
    if (is_iso(facts))
        return facts->clocks ? draft_format(draft, "substr(%s, 1, 10)", operand->text) : operand->text;
    const DateLayout layout = (DateLayout)MAX(g_bit_nth_lsf(facts->layouts, -1), 0);
    const bool is_padded = !(facts->seen & SEEN_UNPADDED);
    if (facts->layouts != 1 << layout || (layout >= LAYOUT_COMPACT && !layout_needs_order(layout)) ||
        (!is_padded && draft_is(draft, SQL_SQLITE)))
        return NULL;

    order = layout_needs_order(layout) ? order : ORDER_YMD;
    const int year = order == ORDER_YMD ? 0 : 2, month = order == ORDER_MDY ? 0 : 1, day = 3 - year - month;
    const bool is_short = layout_has_short_year(layout);
    if (draft_is(draft, SQL_DUCKDB) && !is_short && !facts->clocks) {
        char format[] = {'%', 0, layout_separator(layout), '%', 0, layout_separator(layout), '%', 0, 0};
        format[3 * year + 1] = 'Y';
        format[3 * month + 1] = 'm';
        format[3 * day + 1] = 'd';
        return draft_format(draft, "strftime(try_strptime(%s, '%s'), '%%Y-%%m-%%d')", operand->text, format);
    }
    const char *parts[3];
    for (int part = 0, start = 1; part < 3; part++) {
        const int size = part == year && !is_short ? 4 : 2;
        const char *text = !is_padded && part == 2 && facts->clocks
                               ? replace_pattern(draft, operand->text, "[ T,].*", "")
                               : operand->text;
        parts[part] = is_padded
                          ? draft_format(draft, "substr(%s, %d, %d)", text, start, size)
                          : draft_format(draft, "split_part(%s, '%c', %d)", text, layout_separator(layout), part + 1);
        if (!is_padded && part != year)
            parts[part] = draft_format(draft, "lpad(%s, 2, '0')", parts[part]);
        start += size + 1;
    }
    return draft_format(draft, "%s || '-' || %s || '-' || %s", is_short ? full_year(draft, parts[year]) : parts[year],
                        parts[month], parts[day]);
}

/* The same, followed by the time of day as it was typed. */
static const char *iso_time(Draft *draft, const Operand *operand, DateOrder order)
{
    const char *day = iso_day(draft, operand, order);
    if (!day || (operand->facts.clocks & 1 << CLOCK_12) || draft_is(draft, SQL_SQLITE))
        return NULL;
    if (is_iso(&operand->facts))
        return operand->text;
    return draft_format(draft, "%s || %s", day, replace_pattern(draft, operand->text, "^[0-9/.-]+", ""));
}

/* Whether Spark casts the column afterwards, which takes any ISO spelling. */
static bool is_cast_later(const Draft *draft, const PlanColumn *column)
{
    const Destination *destination = draft->plan->survey->destination;
    return draft->options.as_text && destination && destination->location->format->typing == TYPING_FULL &&
           column->type.kind == KIND_TIMESTAMP && column->type.zones == ZONE_UTC;
}

static const char *standard_time(Draft *draft, const Operand *operand, DateOrder order, const PlanColumn *column)
{
    if (operand->declared.kind == KIND_TIMESTAMP)
        return operand->text;
    const char *time = iso_time(draft, operand, order);
    if (!time || has_zones(&operand->facts))
        return is_cast_later(draft, column) ? time : NULL;
    time = replace_pattern(draft, time, "^(.{10})[^0-9]+", "\\1 ");
    time = replace_pattern(draft, time, " ([0-9]):", " 0\\1:");
    time = replace_pattern(draft, time, "( ..:..)$", "\\1:00");
    return column->typed ? replace_pattern(draft, time, "^(.{10})$", "\\1 00:00:00") : time;
}

const char *dates_respelt(Draft *draft, const Operand *operand, DateOrder order, const PlanColumn *column)
{
    const DateStyle style = column->date_style;
    const Kind told = column->typed ? column->type.kind : KIND_EMPTY;
    const bool has_time = told == KIND_TIMESTAMP || (operand->facts.clocks && told != KIND_DATE);
    if (style.layout != LAYOUT_ISO || style.unpadded || (has_time && style.clock > CLOCK_24))
        return NULL;
    if (!has_time && !operand->facts.clocks && is_iso(&operand->facts) && operand->facts.numbers == 0)
        return operand->text;
    const char *respelt = has_time && operand->facts.clocks ? standard_time(draft, operand, order, column)
                                                            : iso_day(draft, operand, order);
    if (respelt && has_time && !operand->facts.clocks)
        respelt = draft_format(draft, "%s || ' 00:00:00'", respelt);
    return !respelt || respelt == operand->text ? respelt : only_for_dates(draft, operand, respelt, true);
}

static const char *moment_text(Draft *draft, int64_t seconds)
{
    const Date date = date_from_wall_seconds(seconds);
    return draft_format(draft, "%04d-%02d-%02d %02d:%02d:%02d", date.year, date.month, date.day, date.hour, date.minute,
                        date.second);
}

/* Either end may be NULL. */
static const char *between(Draft *draft, const char *value, const char *from, const char *to)
{
    if (from && to)
        return draft_format(draft, "%s BETWEEN %s AND %s", value, from, to);
    return draft_format(draft, "%s %s %s", value, from ? ">=" : "<=", from ? from : to);
}

static const char *range_of_days(Draft *draft, const Operand *operand, const DateFilter *filter)
{
    const char *day = iso_day(draft, operand, filter->order);
    // A date stands for its midnight, so a range that starts later leaves that day out.
    const int64_t first = filter->from.wall + SECONDS_PER_DAY - (filter->from.nanoseconds == 0);
    const char *from = filter->from.is_set ? draft_format(draft, "'%.10s'", moment_text(draft, first)) : NULL;
    const char *to = filter->to.is_set ? draft_format(draft, "'%.10s'", moment_text(draft, filter->to.wall)) : NULL;
    return day ? between(draft, only_for_dates(draft, operand, day, false), from, to) : NULL;
}

static const char *bound_literal(Draft *draft, Bound bound, const char *type, bool is_zoned)
{
    if (!bound.is_set)
        return NULL;
    const char *fraction = bound.nanoseconds ? draft_format(draft, ".%06d", bound.nanoseconds / 1000) : "";
    return draft_format(draft, "%s '%s%s%s'", type, moment_text(draft, is_zoned ? bound.instant : bound.wall), fraction,
                        is_zoned ? "Z" : "");
}

static const char *range_of_times(Draft *draft, const Operand *operand, const DateFilter *filter)
{
    const Facts *facts = &operand->facts;
    const bool is_zoned = has_zones(facts);
    const char *time = iso_time(draft, operand, filter->order);
    if (!time || draft_is(draft, SQL_SQLITE) || facts->second_digits > CAST_SECOND_DIGITS ||
        (is_zoned && (facts->zones & ZONE_WALL)))
        return NULL;
    const char *type = draft_is(draft, SQL_SPARK) ? (is_zoned ? "TIMESTAMP" : "TIMESTAMP_NTZ")
                                                  : (is_zoned ? "TIMESTAMPTZ" : "TIMESTAMP");
    // Where the SQL reads the files, a repeat of the header may reach the cast before it is filtered out.
    time = draft_reads_files(draft)
               ? draft_format(draft, "TRY_CAST(%s AS %s)", time, type)
               : draft_format(draft, "CAST(%s AS %s)", only_for_dates(draft, operand, time, false), type);
    return between(draft, time, bound_literal(draft, filter->from, type, is_zoned),
                   bound_literal(draft, filter->to, type, is_zoned));
}

static bool covers_whole_days(const DateFilter *filter)
{
    const Bound from = filter->from, to = filter->to;
    return (!from.is_set || (from.wall % SECONDS_PER_DAY == 0 && from.nanoseconds == 0)) &&
           (!to.is_set || ((to.wall + 1) % SECONDS_PER_DAY == 0 && to.nanoseconds == LAST_NANOSECOND));
}

const char *dates_in_range(Draft *draft, const Operand *operand, const DateFilter *filter)
{
    const bool by_day = !operand->facts.clocks || (!has_zones(&operand->facts) && covers_whole_days(filter));
    return by_day ? range_of_days(draft, operand, filter) : range_of_times(draft, operand, filter);
}
