#include "export/expression.h"

#include "export/source.h"

enum { DAY_SECONDS = 86400, LAST_NANOSECOND = 999999999, CAST_SECOND_DIGITS = 6 };

/* One column of one input, on its way into SQL. */
typedef struct {
    const Input *input;
    const char *name;
    Type declared;
    Facts facts;
    const char *text; /* its value as text */
} Operand;

static bool reads_column(const Feed *feed)
{
    return feed->kind == FEED_COLUMN || feed->kind == FEED_COPY;
}

static bool same_type(Type a, Type b)
{
    return a.kind == b.kind && a.native == b.native && a.zones == b.zones &&
           (a.kind != KIND_DECIMAL || a.scale == b.scale);
}

static bool is_plain_text(Type type)
{
    return type.kind == KIND_TEXT && !type.native;
}

bool expression_keeps_type(const Draft *draft, size_t column)
{
    const Plan *plan = draft->plan;
    Type shared = {0};
    size_t gaps = 0;
    for (size_t i = 0; i < plan->input_count; i++) {
        const Feed *feed = plan_feed(plan, i, column);
        const Input *input = draft_input(draft, i);
        if (plan->inputs[i].layout == PLAN_NONE)
            continue;
        if (!reads_column(feed)) {
            // PostgreSQL takes two leading nulls for text.
            if (feed->value || (shared.kind == KIND_EMPTY && ++gaps == 2 && draft_is(draft, SQL_POSTGRES)))
                return false;
            continue;
        }
        const Type type = input_declared(input, feed->column);
        if (!source_is_typed(draft, input) || recipe_has(input->settings, OPT_NULL) || type.kind == KIND_EMPTY ||
            is_plain_text(type) || (shared.kind != KIND_EMPTY && !same_type(shared, type)))
            return false;
        shared = type;
    }
    return shared.kind != KIND_EMPTY && !draft->options.as_text && !plan->columns[column].typed;
}

static const char *cast_to_text(Draft *draft, const Operand *operand)
{
    const char *name = draft_name(draft, operand->name);
    const Type type = operand->declared;
    if (!source_is_typed(draft, operand->input) || is_plain_text(type))
        return name;
    if (type.kind == KIND_TEXT && draft_reads_files(draft))
        draft_refuse(draft, operand->input, "write the %s column \"%s\" as text", type.native, operand->name);
    if (!draft_is(draft, SQL_SPARK))
        return draft_format(draft, "CAST(%s AS TEXT)", name);
    if (type.zones & ~ZONE_WALL)
        return draft_format(draft, "CAST(convert_timezone('UTC', %s) AS STRING) || 'Z'", name);
    return draft_format(draft, "CAST(%s AS STRING)", name);
}

static Operand operand_of(Draft *draft, size_t index, size_t column)
{
    const Input *input = draft_input(draft, index);
    Operand operand = {input, input_name(input, column), input_declared(input, column), input->facts[column], NULL};
    if (kind_family(operand.declared.kind) == FAMILY_DATE)
        operand.facts = (Facts){.layouts = 1 << LAYOUT_ISO,
                                .clocks = operand.declared.kind == KIND_DATE ? 1 << CLOCK_NONE : 1 << CLOCK_24,
                                .zones = operand.declared.zones,
                                .proved = WATCH_DIGITS};
    operand.text = cast_to_text(draft, &operand);
    RECIPE_EACH(null, input->settings, OPT_NULL)
        operand.text = draft_format(draft, "nullif(%s, %s)", operand.text, draft_literal(draft, null->value));
    return operand;
}

static bool may_be_blank(const Facts *facts)
{
    return facts->proved < WATCH_VALUES || facts->text_line == 0 || facts->others > 0;
}

static bool has_times(const Facts *facts)
{
    return (facts->clocks & ~(1 << CLOCK_NONE)) != 0;
}

static bool is_iso(const Facts *facts)
{
    return (facts->layouts & ~(1 << LAYOUT_ISO)) == 0 && !(facts->seen & SEEN_UNPADDED);
}

/* `changed` for the dates of a column. Blanks and placeholders such as n/a stay as they are, or else become null. */
static const char *only_for_dates(Draft *draft, const Operand *operand, const char *changed, bool others_stay)
{
    if (operand->facts.placeholders == 0 && !may_be_blank(&operand->facts))
        return changed;
    return draft_format(draft, "CASE WHEN substr(%s, 1, 1) BETWEEN '0' AND '9' THEN %s%s%s END", operand->text, changed,
                        others_stay ? " ELSE " : "", others_stay ? operand->text : "");
}

/* The four-digit year for a two-digit one, by the engine's own window. */
static const char *full_year(Draft *draft, const char *digits)
{
    int century = 0;
    for (int year = 0; year < 100; year++) {
        Date date = {0};
        date_parse(slice_of(draft_format(draft, "01/01/%02d", year)), ORDER_DMY, &date);
        if (year > 0 && date.year / 100 < century)
            return draft_format(draft, "CASE WHEN %s < '%02d' THEN '%d' ELSE '%d' END || %s", digits, year, century,
                                century - 1, digits);
        century = date.year / 100;
    }
    return draft_format(draft, "'%d' || %s", century, digits);
}

/* The day of each date, as 2026-03-04. NULL unless the column has one layout, of digits alone. */
static const char *iso_day(Draft *draft, const Operand *operand, DateOrder order)
{
    static const char separators[] = {[LAYOUT_ISO] = '-',         [LAYOUT_YEAR_SLASH] = '/', [LAYOUT_YEAR_DOT] = '.',
                                      [LAYOUT_SLASH] = '/',       [LAYOUT_DOT] = '.',        [LAYOUT_DASH] = '-',
                                      [LAYOUT_SHORT_SLASH] = '/', [LAYOUT_SHORT_DOT] = '.',  [LAYOUT_SHORT_DASH] = '-'};
    const Facts *facts = &operand->facts;
    if (facts->numbers + facts->others > 0)
        return NULL;
    if (is_iso(facts))
        return has_times(facts) ? draft_format(draft, "substr(%s, 1, 10)", operand->text) : operand->text;
    const DateLayout layout = (DateLayout)MAX(g_bit_nth_lsf(facts->layouts, -1), 0);
    const bool is_padded = !(facts->seen & SEEN_UNPADDED);
    if (facts->layouts != 1 << layout || !separators[layout] ||
        (!is_padded && (has_times(facts) || draft_is(draft, SQL_SQLITE))))
        return NULL;

    order = layout_needs_order(layout) ? order : ORDER_YMD;
    const int year = order == ORDER_YMD ? 0 : 2, month = order == ORDER_MDY ? 0 : 1, day = 3 - year - month;
    const bool is_short = layout >= LAYOUT_SHORT_SLASH;
    const char *parts[3];
    for (int part = 0, start = 1; part < 3; part++) {
        const int size = part == year && !is_short ? 4 : 2;
        parts[part] =
            is_padded ? draft_format(draft, "substr(%s, %d, %d)", operand->text, start, size)
                      : draft_format(draft, "split_part(%s, '%c', %d)", operand->text, separators[layout], part + 1);
        if (!is_padded && part != year)
            parts[part] = draft_format(draft, "lpad(%s, 2, '0')", parts[part]);
        start += size + 1;
    }
    return draft_format(draft, "%s || '-' || %s || '-' || %s", is_short ? full_year(draft, parts[year]) : parts[year],
                        parts[month], parts[day]);
}

/* These two return NULL for what they cannot say. */

static const char *respell_dates(Draft *draft, const Operand *operand, DateOrder order, DateStyle style)
{
    const Facts *facts = &operand->facts;
    if (style.layout != LAYOUT_ISO || style.unpadded)
        return NULL;
    if (has_times(facts)) {
        const bool is_standard = is_iso(facts) && (facts->clocks & ~(1 << CLOCK_NONE)) == 1 << CLOCK_24;
        return is_standard && style.clock != CLOCK_T && style.clock != CLOCK_12 ? operand->text : NULL;
    }
    if (is_iso(facts))
        return operand->text;
    const char *day = iso_day(draft, operand, order);
    return day ? only_for_dates(draft, operand, day, true) : NULL;
}

static const char *respell_numbers(Draft *draft, const Operand *operand, DecimalMark from, DecimalMark to)
{
    const Facts *facts = &operand->facts;
    const char *mark = from == MARK_COMMA ? "," : ".", *grouping = from == MARK_COMMA ? "." : ",";
    const bool is_grouped = facts->seen & (SEEN_GROUPS | (from == MARK_COMMA ? SEEN_EITHER_POINT : SEEN_EITHER_COMMA));
    const bool changes_mark = (from == MARK_COMMA) != (to == MARK_COMMA);
    if (!is_grouped && !changes_mark && !(facts->seen & SEEN_SPACED))
        return operand->text;
    if (facts->others + facts->dates > 0 ||
        (facts->seen & (SEEN_SPACED | (from == MARK_COMMA ? SEEN_POINT : SEEN_COMMA))))
        return NULL;
    const char *text = operand->text;
    if (is_grouped || facts->proved < WATCH_VALUES)
        text = draft_format(draft, "replace(%s, '%s', '')", text, grouping);
    if (changes_mark)
        text = draft_format(draft, "replace(%s, '%s', '%s')", text, mark, grouping);
    if (facts->placeholders == 0 && facts->proved >= WATCH_VALUES)
        return text;
    return draft_format(draft, "CASE WHEN substr(%s, length(%s)) BETWEEN '0' AND '9' THEN %s ELSE %s END",
                        operand->text, operand->text, text, operand->text);
}

const char *expression_of_feed(Draft *draft, size_t input, size_t column, bool keeps_type)
{
    const Feed *feed = plan_feed(draft->plan, input, column);
    const PlanColumn *output = &draft->plan->columns[column];
    if (!reads_column(feed))
        return feed->value ? draft_literal(draft, feed->value) : NULL;
    if (keeps_type)
        return draft_name(draft, input_name(draft_input(draft, input), feed->column));

    const Operand operand = operand_of(draft, input, feed->column);
    if (feed->respell == FAMILY_NONE)
        return operand.text;
    const bool is_date = feed->respell == FAMILY_DATE;
    const char *respelt = is_date ? respell_dates(draft, &operand, feed->reading, output->date_style)
                                  : respell_numbers(draft, &operand, feed->reading, output->mark);
    if (respelt)
        return respelt;
    g_autofree char *name = name_escape(output->name);
    problem_set_remedy(draft_refuse(draft, operand.input, "respell the %s of \"%s\" as rowstack does",
                                    is_date ? "dates" : "numbers", operand.name),
                       "--type %s=text keeps them as typed", name);
    return operand.text;
}

bool expression_may_be_blank(const Draft *draft, size_t column)
{
    for (size_t i = 0; i < draft->plan->input_count; i++) {
        const Feed *feed = plan_feed(draft->plan, i, column);
        if (reads_column(feed) ? may_be_blank(&draft_input(draft, i)->facts[feed->column])
                               : feed->value && !*feed->value)
            return true;
    }
    return false;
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
    const int64_t first = filter->from.wall + DAY_SECONDS - (filter->from.nanoseconds == 0);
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
    const bool is_zoned = facts->zones & ~ZONE_WALL;
    if (draft_is(draft, SQL_SQLITE) || !is_iso(facts) || facts->numbers + facts->others > 0 ||
        (facts->clocks & 1 << CLOCK_12) || facts->second_digits > CAST_SECOND_DIGITS ||
        (is_zoned && (facts->zones & ZONE_WALL)))
        return NULL;
    const char *type = draft_is(draft, SQL_SPARK) ? (is_zoned ? "TIMESTAMP" : "TIMESTAMP_NTZ")
                                                  : (is_zoned ? "TIMESTAMPTZ" : "TIMESTAMP");
    const char *time =
        draft_format(draft, "CAST(%s AS %s)", only_for_dates(draft, operand, operand->text, false), type);
    return between(draft, time, bound_literal(draft, filter->from, type, is_zoned),
                   bound_literal(draft, filter->to, type, is_zoned));
}

static bool covers_whole_days(const DateFilter *filter)
{
    const Bound from = filter->from, to = filter->to;
    return (!from.is_set || (from.wall % DAY_SECONDS == 0 && from.nanoseconds == 0)) &&
           (!to.is_set || ((to.wall + 1) % DAY_SECONDS == 0 && to.nanoseconds == LAST_NANOSECOND));
}

const char *expression_of_range(Draft *draft, size_t input)
{
    const DateFilter *filter = &draft->plan->inputs[input].filter;
    if (!filter->is_set || (!filter->from.is_set && !filter->to.is_set))
        return NULL;
    const Operand operand = operand_of(draft, input, filter->column);
    const bool by_day =
        !has_times(&operand.facts) || (!(operand.facts.zones & ~ZONE_WALL) && covers_whole_days(filter));
    const char *range = by_day ? range_of_days(draft, &operand, filter) : range_of_times(draft, &operand, filter);
    if (!range)
        problem_set_remedy(
            draft_refuse(draft, operand.input, "read the dates of \"%s\" for --date-column", operand.name),
            "stack the rows in that range into a file first");
    return range;
}
