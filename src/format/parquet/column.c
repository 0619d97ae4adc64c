#include "format/parquet/column.h"

#include "value/date.h"
#include "value/number.h"

__extension__ typedef __int128 Wide;

enum { SHORT_PRECISION = 18, ALIGNMENT = sizeof(int32_t) };

typedef union {
    bool flag;
    int32_t days;
    int64_t integer;
    Wide decimal;
    double real;
} Value;

static const struct {
    const char *format;
    size_t size;
} LAYOUTS[] = {
    [HELD_AS_TEXT] = {"u", sizeof(int32_t)},
    [HELD_AS_BOOLEAN] = {"b", 1},
    [HELD_AS_INTEGER] = {"l", sizeof(int64_t)},
    [HELD_AS_DECIMAL] = {"d", sizeof(Wide)},
    [HELD_AS_DOUBLE] = {"g", sizeof(double)},
    [HELD_AS_DATE] = {"tdD", sizeof(int32_t)},
    [HELD_AS_MICROSECONDS] = {"tsu:", sizeof(int64_t)},
    [HELD_AS_NANOSECONDS] = {"tsn:", sizeof(int64_t)},
};

static HeldAs held_as(Type type)
{
    switch (type.kind) {
    case KIND_BOOLEAN:
        return HELD_AS_BOOLEAN;
    case KIND_INTEGER:
        return HELD_AS_INTEGER;
    case KIND_DECIMAL:
        return type.whole_digits + type.scale <= DECIMAL_DIGITS ? HELD_AS_DECIMAL : HELD_AS_TEXT;
    case KIND_FLOAT:
        return HELD_AS_DOUBLE;
    case KIND_DATE:
        return (type.zones & ~ZONE_WALL) ? HELD_AS_TEXT : HELD_AS_DATE;
    case KIND_TIMESTAMP:
        if ((type.zones & ~ZONE_WALL) && type.zones != ZONE_UTC)
            return HELD_AS_TEXT;
        return type.scale <= 6 ? HELD_AS_MICROSECONDS : type.scale <= 9 ? HELD_AS_NANOSECONDS : HELD_AS_TEXT;
    default:
        return HELD_AS_TEXT;
    }
}

static const char *known_native(Type type)
{
    static const struct {
        Kind kind;
        const char *name;
    } natives[] = {
        {KIND_INTEGER, "TINYINT"},   {KIND_INTEGER, "SMALLINT"}, {KIND_INTEGER, "INTEGER"}, {KIND_INTEGER, "UTINYINT"},
        {KIND_INTEGER, "USMALLINT"}, {KIND_INTEGER, "UINTEGER"}, {KIND_DECIMAL, "UBIGINT"}, {KIND_FLOAT, "REAL"},
        {KIND_TEXT, "UUID"},         {KIND_TEXT, "TIME"},        {KIND_TEXT, "JSON"},       {KIND_TEXT, "BLOB"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(natives); i++)
        if (natives[i].kind == type.kind && g_strcmp0(natives[i].name, type.native) == 0)
            return natives[i].name;
    return NULL;
}

Column column_for(Type type)
{
    Column column = {held_as(type), .scale = type.scale, .in_utc = type.zones == ZONE_UTC,
                     .native = known_native(type)};
    if (column.held_as == HELD_AS_DECIMAL) {
        const int digits = type.whole_digits + type.scale;
        const bool is_declared = type.native && g_str_has_prefix(type.native, "DECIMAL(") && digits > 0;
        column.precision = (uint8_t)(is_declared                 ? digits
                                     : digits <= SHORT_PRECISION ? SHORT_PRECISION
                                                                 : DECIMAL_DIGITS);
        g_snprintf(column.format, sizeof column.format, "d:%d,%d", column.precision, column.scale);
    } else {
        const bool has_zone = column.held_as == HELD_AS_MICROSECONDS && column.in_utc;
        g_snprintf(column.format, sizeof column.format, "%s%s", LAYOUTS[column.held_as].format, has_zone ? "UTC" : "");
    }
    return column;
}

static bool parse_decimal(const Column *column, Slice text, Wide *value)
{
    Number number;
    if (!number_parse(text, MARK_POINT, &number) || number.whole.size != number.whole_digits ||
        number.exponent.size > 0 || number.fraction.size > column->scale)
        return false;
    const size_t whole_digits = slice_equal(number.whole, slice_of("0")) ? 0 : number.whole.size;
    if (whole_digits + column->scale > column->precision)
        return false;
    Wide digits = 0;
    for (size_t i = 0; i < whole_digits; i++)
        digits = digits * 10 + (number.whole.data[i] - '0');
    for (size_t i = 0; i < column->scale; i++)
        digits = digits * 10 + (i < number.fraction.size ? number.fraction.data[i] - '0' : 0);
    *value = number.negative ? -digits : digits;
    return true;
}

static bool parse_double(Slice text, double *value)
{
    char short_copy[64];
    g_autofree char *long_copy = text.size < sizeof short_copy ? NULL : g_malloc(text.size + 1);
    char *copy = long_copy ? long_copy : short_copy, *end = NULL;
    memcpy(copy, text.data, text.size);
    copy[text.size] = '\0';
    *value = g_ascii_strtod(copy, &end);
    return end == copy + text.size;
}

static bool parse_timestamp(const Column *column, Slice text, int64_t *ticks)
{
    Date date;
    if (!date_parse(text, ORDER_UNKNOWN, &date) || date.offset_minutes != 0 || date.second > 59)
        return false;
    const int64_t tick = column->held_as == HELD_AS_NANOSECONDS ? 1 : 1000, nanoseconds = date_nanoseconds(&date);
    const Wide count = (Wide)date_wall_seconds(&date) * (1000000000 / tick) + nanoseconds / tick;
    *ticks = (int64_t)count;
    return count > -INT64_MAX && count < INT64_MAX && nanoseconds % tick == 0;
}

static bool parse_value(const Column *column, Slice text, Value *value)
{
    Number number;
    Date date;
    switch (column->held_as) {
    case HELD_AS_BOOLEAN:
        return boolean_parse(text, &value->flag);
    case HELD_AS_INTEGER:
        return number_parse(text, MARK_POINT, &number) && number_to_int64(&number, &value->integer);
    case HELD_AS_DECIMAL:
        return parse_decimal(column, text, &value->decimal);
    case HELD_AS_DOUBLE:
        return parse_double(text, &value->real);
    case HELD_AS_DATE:
        if (!date_parse(text, ORDER_UNKNOWN, &date) || date.clock != CLOCK_NONE)
            return false;
        value->days = (int32_t)date_days(&date);
        return true;
    case HELD_AS_MICROSECONDS:
    case HELD_AS_NANOSECONDS:
        return parse_timestamp(column, text, &value->integer);
    default:
        return true;
    }
}

bool column_has_narrow_range(const Column *column)
{
    return column->held_as == HELD_AS_NANOSECONDS;
}

bool column_holds(const Column *column, Slice text)
{
    Value value;
    return text.size == 0 || parse_value(column, text, &value);
}

/* Returns where the zeros start. */
static size_t append_zeros(Buffer *out, size_t size)
{
    const size_t padding = -out->size % ALIGNMENT;
    memset(buffer_reserve(out, padding + size), 0, padding + size);
    out->size += padding + size;
    return out->size - size;
}

static void encode_text(const Column *column, const Rows *rows, size_t index, Buffer *out, ColumnBuffers *buffers)
{
    // An empty string is no UUID, time or JSON.
    const bool keeps_empty = !column->native || strcmp(column->native, "BLOB") == 0;
    for (size_t i = 0; i < rows->kept_count; i++) {
        const Cell cell = rows_cell(rows, rows->kept[i], index);
        buffer_append(out, batch_text(rows->batch, cell));
        ((int32_t *)(out->data + buffers->values))[i] = (int32_t)cell_size(cell);
        out->data[buffers->present + i] = (char)(keeps_empty ? !cell_is_null(cell) : cell_size(cell) > 0);
    }
    buffers->text_size = out->size - buffers->text;
}

size_t column_value_size(const Column *column)
{
    return LAYOUTS[column->held_as].size;
}

size_t column_encode(const Column *column, const Rows *rows, size_t index, Buffer *out, ColumnBuffers *buffers)
{
    const size_t size = column_value_size(column);
    *buffers = (ColumnBuffers){.present = append_zeros(out, rows->kept_count)};
    buffers->values = append_zeros(out, rows->kept_count * size);
    buffers->text = out->size;
    if (column->held_as == HELD_AS_TEXT) {
        encode_text(column, rows, index, out, buffers);
        return rows->kept_count;
    }
    for (size_t i = 0; i < rows->kept_count; i++) {
        const Slice text = rows_text(rows, rows->kept[i], index);
        if (text.size == 0)
            continue;
        Value value;
        if (!parse_value(column, text, &value))
            return i;
        out->data[buffers->present + i] = true;
        memcpy(out->data + buffers->values + i * size, &value, size);
    }
    return rows->kept_count;
}
