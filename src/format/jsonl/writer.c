#include "format/jsonl/json_string.h"
#include "format/jsonl/jsonl.h"
#include "format/jsonl/object.h"
#include "value/number.h"

static bool is_json_number(Slice text)
{
    Number number;
    if (!number_parse(text, MARK_POINT, &number) || number.is_code || number.grouped || number.spaced)
        return false;
    // JSON has no ".5", "5." or padding, so the text must be just these parts.
    const size_t size = number.negative + number.whole.size + (number.fraction.size > 0) + number.fraction.size;
    return number.whole.size > 0 && size + number.exponent.size == text.size;
}

/* Tells JSON text from what only claims to be. */
typedef struct {
    ObjectParser *parser;
    Buffer object;
} JsonCheck;

static bool is_json_value(JsonCheck *check, Slice text)
{
    check->object.size = 0;
    buffer_append(&check->object, slice_of("{\"\":"));
    buffer_append(&check->object, text);
    buffer_append_byte(&check->object, '}');
    return object_parse(check->parser, buffer_slice(&check->object)).count == 1;
}

/* In valid JSON, a line break can only be space between tokens. */
static void write_on_one_line(Slice json, Buffer *out)
{
    for (size_t i = 0; i < json.size; i++)
        buffer_append_byte(out, g_ascii_isspace(json.data[i]) ? ' ' : json.data[i]);
}

static bool is_literal(Family family, Slice text)
{
    bool flag = false;
    if (family == FAMILY_BOOLEAN)
        return boolean_parse(text, &flag) && slice_equal(text, slice_of(flag ? "true" : "false"));
    return family == FAMILY_NUMBER && is_json_number(text);
}

static void write_value(Type type, const Batch *batch, Cell cell, JsonCheck *check, Buffer *out)
{
    const Slice text = batch_text(batch, cell);
    g_assert(text.data);
    const Family family = kind_family(type.kind);
    if (cell_is_null(cell) || (text.size == 0 && family != FAMILY_TEXT && family != FAMILY_NONE))
        buffer_append(out, slice_of("null"));
    else if (is_literal(family, text))
        buffer_append(out, text);
    else if (g_strcmp0(type.native, "JSON") == 0 && is_json_value(check, text))
        write_on_one_line(text, out);
    else
        json_string_write(text, out);
}

/* `keys` holds what goes before each column's value, each part ending in a NUL. */
static bool encode_lines(const WriteRequest *request, GBytes *keys, const Rows *rows, Buffer *out,
                         Problems *problems G_GNUC_UNUSED)
{
    g_autoptr(ObjectParser) parser = object_parser_new();
    JsonCheck check = {parser};
    const char *first_key = g_bytes_get_data(keys, NULL);
    for (size_t i = 0; i < rows->kept_count; i++) {
        const char *next_key = first_key;
        buffer_append_byte(out, '{');
        for (size_t column = 0; column < request->width; column++) {
            const Slice key = slice_of(next_key);
            next_key += key.size + 1;
            buffer_append(out, key);
            write_value(request->columns[column].type, rows->batch, rows_cell(rows, rows->kept[i], column), &check,
                        out);
        }
        buffer_append(out, slice_of("}\n"));
    }
    buffer_release(&check.object);
    return true;
}

Writer *jsonl_open_writer(const WriteRequest *request, Problems *problems G_GNUC_UNUSED)
{
    g_auto(Buffer) keys = {0};
    for (size_t column = 0; column < request->width; column++) {
        if (column > 0)
            buffer_append_byte(&keys, ',');
        json_string_write(slice_of(request->columns[column].name), &keys);
        buffer_append(&keys, (Slice){":", sizeof ":"});
    }
    return text_writer_new(request, (TextEncoder){.encode = encode_lines, .state = g_bytes_new(keys.data, keys.size)});
}
