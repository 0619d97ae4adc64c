#include "run/steps.h"

#include "base/text.h"

/* More than respelling can add to a value. */
enum { MOST_GROWTH = 128 };

static void feed_lanes(const Plan *plan, size_t input, Rows *rows, size_t lanes)
{
    for (size_t column = 0; column < lanes; column++) {
        const Feed *feed = plan_feed(plan, input, column);
        const bool is_own = feed->kind == FEED_COLUMN || feed->kind == FEED_COPY;
        rows->lanes[column] = is_own ? (Lane){feed->column, rows->batch->width} : rows->null_lane;
        rows->absent[column] = !is_own;
        if (feed->value)
            rows_set_constant(rows, column, batch_store(rows->batch, slice_of(feed->value)));
    }
}

static void reject_value(Rows *rows, uint32_t row, Slice value, const char *name, const char *fault, const char *remedy)
{
    g_autofree char *excerpt = text_excerpt(value);
    rows_reject(rows, row, g_strdup_printf("\"%s\" in \"%s\" %s", excerpt, name, fault), remedy);
}

static const char null_remedy[] = "correct it, or read it as null with --null";

static int compare_with(const Date *date, int64_t wall, const Bound *bound)
{
    const int64_t difference = date->zone.size ? wall - 60 * date->offset_minutes - bound->instant : wall - bound->wall;
    if (difference == 0)
        return date_nanoseconds(date) - bound->nanoseconds;
    return difference < 0 ? -1 : 1;
}

static bool is_in_range(const Date *date, const DateFilter *filter)
{
    const int64_t wall = date_wall_seconds(date);
    return (!filter->from.is_set || compare_with(date, wall, &filter->from) >= 0) &
           (!filter->to.is_set || compare_with(date, wall, &filter->to) <= 0);
}

static void filter_rows(const DateFilter *filter, const char *name, Rows *rows)
{
    const Batch *batch = rows->batch;
    for (uint32_t row = 0; row < batch->rows; row++) {
        const Slice value = batch_text(batch, batch_row(batch, row)[filter->column]);
        Date date;
        if (value.size == 0)
            rows->fates[row] = FATE_FILTERED;
        else if (date_parse(value, filter->order, &date))
            rows->fates[row] = is_in_range(&date, filter) ? FATE_KEPT : FATE_FILTERED;
        else
            reject_value(rows, row, value, name, "is not a date", null_remedy);
    }
    rows_sift(rows);
}

typedef enum {
    SPELT_ANEW, /* appended to the batch's text */
    SPELT_ALREADY,
    SPELT_NOT,       /* it is not of the kind */
    SPELT_OTHERWISE, /* it is, but in the other order or with the other mark */
    SPELT_TOO_WIDE,  /* the target's spelling cannot hold it */
} Spelt;

static bool is_midnight(const Date *date)
{
    return date_wall_seconds(date) ==
               date_wall_seconds(&(Date){.year = date->year, .month = date->month, .day = date->day}) &&
           date_nanoseconds(date) == 0 && date->zone.size == 0;
}

static Spelt respell_date(Slice value, const Feed *feed, const PlanColumn *column, Buffer *out)
{
    const bool has_plain_time = value.size == strlen("2026-03-04 09:30:00") && value.data[10] == ' ' &&
                                value.data[16] == ':' && column->date_style.clock <= CLOCK_24;
    const bool looks_standard =
        (value.size == strlen("2026-03-04") || has_plain_time) && value.data[4] == '-' && value.data[7] == '-';
    if (looks_standard && !column->typed && column->date_style.layout == LAYOUT_ISO)
        return SPELT_ALREADY;
    Date date;
    if (!date_parse(value, feed->reading, &date))
        return date_parse(value, ORDER_DMY, &date) || date_parse(value, ORDER_MDY, &date) ? SPELT_OTHERWISE : SPELT_NOT;
    if (!column->typed && date.layout == LAYOUT_COMPACT)
        return SPELT_NOT;
    if (column->typed && column->type.kind == KIND_DATE && date.clock != CLOCK_NONE && !is_midnight(&date))
        return SPELT_NOT;
    if (column->typed)
        date.clock = column->type.kind == KIND_DATE ? CLOCK_NONE : CLOCK_24;
    return date_write(&date, column->date_style, out) ? SPELT_ANEW : SPELT_TOO_WIDE;
}

static Spelt respell_number(Slice value, const Feed *feed, const PlanColumn *column, Buffer *out)
{
    Number number;
    int64_t integer = 0;
    if (!number_parse(value, feed->reading, &number))
        return number_parse(value, feed->reading == MARK_COMMA ? MARK_POINT : MARK_COMMA, &number) ? SPELT_OTHERWISE
                                                                                                   : SPELT_NOT;
    const Kind told = column->typed ? column->type.kind : KIND_EMPTY;
    if (told == KIND_INTEGER && number_significant_digits(&(Number){.fraction = number.fraction}) == 0)
        number.fraction.size = 0;
    if ((told == KIND_INTEGER && !number_to_int64(&number, &integer)) || (told == KIND_DECIMAL && number.exponent.size))
        return SPELT_NOT;
    if (!column->typed && value.data[0] == '+')
        buffer_append_byte(out, '+');
    number_write(&number, column->mark, out);
    return SPELT_ANEW;
}

static Spelt check_boolean(Slice value)
{
    bool flag = false;
    return boolean_parse(value, &flag) ? SPELT_ALREADY : SPELT_NOT;
}

static void reject_spelling(Rows *rows, uint32_t row, Slice value, Spelt spelt, const Feed *feed,
                            const PlanColumn *column)
{
    const bool is_date = feed->respell == FAMILY_DATE;
    if (spelt == SPELT_NOT) {
        g_autofree char *fault = g_strdup_printf("does not fit --type %s", kind_name(column->type.kind));
        reject_value(rows, row, value, column->name, fault, null_remedy);
    } else if (spelt == SPELT_TOO_WIDE) {
        reject_value(rows, row, value, column->name, "is too far off for the target's two-digit years", NULL);
    } else {
        reject_value(rows, row, value, column->name,
                     is_date ? "has day and month the other way round from the rest"
                             : "has another decimal mark than the rest",
                     is_date ? "correct it, check --date-order" : "correct it, check --decimal");
    }
}

static void spell_column(const Feed *feed, const PlanColumn *column, size_t lane, Rows *rows)
{
    Batch *batch = rows->batch;
    Cell *cells = rows_detach(rows, lane);
    for (size_t i = 0; i < rows->kept_count; i++) {
        const uint32_t row = rows->kept[i];
        if (cell_size(cells[row]) == 0)
            continue;
        // The value lies in the text that grows, so the room is made first.
        buffer_reserve(&batch->text, cell_size(cells[row]) + MOST_GROWTH);
        const Slice value = batch_text(batch, cells[row]);
        const size_t start = batch->text.size;
        const Spelt spelt = feed->respell == FAMILY_DATE     ? respell_date(value, feed, column, &batch->text)
                            : feed->respell == FAMILY_NUMBER ? respell_number(value, feed, column, &batch->text)
                                                             : check_boolean(value);
        if (spelt == SPELT_ANEW)
            cells[row] = batch_cell_since(batch, start);
        else if (spelt != SPELT_ALREADY && (spelt != SPELT_NOT || column->typed))
            reject_spelling(rows, row, value, spelt, feed, column);
    }
}

static void check_key(const PlanColumn *column, size_t lane, Rows *rows)
{
    for (size_t i = 0; i < rows->kept_count; i++)
        if (cell_size(rows_cell(rows, rows->kept[i], lane)) == 0)
            rows_reject(rows, rows->kept[i], g_strdup_printf("the key \"%s\" is empty", column->name), NULL);
}

void steps_apply(const Plan *plan, size_t input, Batch *batch, Rows *rows, size_t lanes)
{
    rows_show(rows, batch);
    rows->input = input;
    feed_lanes(plan, input, rows, lanes);
    const DateFilter *filter = &plan->inputs[input].filter;
    if (filter->is_set)
        filter_rows(filter, input_name(survey_input(plan->survey, input), filter->column), rows);

    const guint bad_rows = batch->bad_rows->len;
    for (size_t lane = 0; lane < plan->width; lane++) {
        const Feed *feed = plan_feed(plan, input, lane);
        const PlanColumn *column = &plan->columns[lane];
        if (feed->respell || (column->typed && column->type.kind == KIND_BOOLEAN))
            spell_column(feed, column, lane, rows);
    }
    for (size_t i = 0; i < plan->keys->len; i++)
        check_key(&plan->columns[g_array_index(plan->keys, size_t, i)], g_array_index(plan->keys, size_t, i), rows);
    if (batch->bad_rows->len > bad_rows)
        rows_sift(rows);
}

size_t steps_block_size(const Plan *plan, size_t input)
{
    enum { BUDGET = 512 << 10, SMALLEST = 4 << 10, TOLERATED_GROWTH = 8, USUAL_CELL = 4 };
    size_t row_bytes = 0;
    for (size_t column = 0; column < plan->width; column++) {
        const char *value = plan_feed(plan, input, column)->value;
        row_bytes += value ? strlen(value) + 1 : 1;
    }
    const size_t growth = row_bytes / (USUAL_CELL * MAX(survey_input(plan->survey, input)->width, 1));
    return growth < TOLERATED_GROWTH ? 0 : MAX(BUDGET / growth, SMALLEST);
}
