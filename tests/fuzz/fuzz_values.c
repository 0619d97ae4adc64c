/* Whatever reads as a date or number means the same once it is written in the standard spelling. */
#include "survey/facts.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_date(Slice text, DateOrder order)
{
    Date date, again;
    g_auto(Buffer) standard = {0};
    if (!date_parse(text, order, &date))
        return;
    if (!date_write(&date, (DateStyle){0}, &standard) || !date_parse(buffer_slice(&standard), ORDER_UNKNOWN, &again) ||
        date_wall_seconds(&again) != date_wall_seconds(&date) || again.offset_minutes != date.offset_minutes ||
        !slice_equal(again.fraction, date.fraction))
        abort();
}

static void check_number(Slice text, DecimalMark mark)
{
    Number number, again;
    g_auto(Buffer) standard = {0};
    if (!number_parse(text, mark, &number))
        return;
    number_write(&number, MARK_POINT, &standard);
    if (!number_parse(buffer_slice(&standard), MARK_POINT, &again) || again.whole.size != number.whole_digits ||
        again.negative != number.negative || !slice_equal(again.fraction, number.fraction) ||
        number_fits_double(&again) != number_fits_double(&number))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const Slice text = {(const char *)data, size};
    for (DateOrder order = ORDER_UNKNOWN; order <= ORDER_YMD; order++)
        check_date(text, order);
    check_number(text, MARK_POINT);
    check_number(text, MARK_COMMA);
    Facts facts = {0};
    facts_observe_value(&facts, text, 1, ORDER_UNKNOWN);
    if (facts_value_count(&facts) != (size > 0))
        abort();
    return 0;
}
