#include "format/xlsx/cell_text.h"

#include "base/limits.h"

enum { ESCAPE_SIZE = sizeof "_x0000_" - 1, NO_UNIT = -1 };

void cell_text_open(CellText *cell, Xml *xml, const char *name)
{
    if (xml_is(name, "rPh")) {
        cell->in_phonetics = true;
    } else if (xml_is(name, "t") && !cell->in_phonetics) {
        cell->run_start = cell->text.size;
        xml->capture = &cell->text;
    }
}

void cell_text_close(CellText *cell, Xml *xml, const char *name)
{
    if (xml_is(name, "rPh")) {
        cell->in_phonetics = false;
    } else if (xml_is(name, "t") && xml->capture) {
        xml->capture = NULL;
        cell_text_unescape(&cell->text, cell->run_start);
    }
    if (cell->text.size > LIMIT_ROW_BYTES)
        xml_refuse_size(xml);
}

/* Whether "_x" and four hex digits are at `at`; what ends an escape is not looked at. */
static int escape_opening(const char *at, const char *end)
{
    if (end - at < ESCAPE_SIZE || at[0] != '_' || at[1] != 'x')
        return NO_UNIT;
    int unit = 0;
    for (int i = 2; i < ESCAPE_SIZE - 1; i++) {
        if (!g_ascii_isxdigit(at[i]))
            return NO_UNIT;
        unit = unit * 16 + g_ascii_xdigit_value(at[i]);
    }
    return unit;
}

/* The UTF-16 unit that is escaped at `at`, or NO_UNIT. */
static int escaped_unit(const char *at, const char *end)
{
    const int unit = escape_opening(at, end);
    return unit != NO_UNIT && at[ESCAPE_SIZE - 1] == '_' ? unit : NO_UNIT;
}

/* Returns the size of the escapes that make one character at `at`, or 0. */
static size_t escaped_character(const char *at, const char *end, gunichar *character)
{
    const int unit = escaped_unit(at, end);
    if (unit == NO_UNIT)
        return 0;
    *character = (gunichar)unit;
    if (g_unichar_validate(*character))
        return ESCAPE_SIZE;
    const int second = escaped_unit(at + ESCAPE_SIZE, end);
    if (unit >= 0xdc00 || second < 0xdc00 || second > 0xdfff)
        return 0;
    *character = (gunichar)(0x10000 + ((unit - 0xd800) << 10) + (second - 0xdc00));
    return 2 * (size_t)ESCAPE_SIZE;
}

void cell_text_unescape(Buffer *text, size_t start)
{
    char *out = text->size > start ? memchr(text->data + start, '_', text->size - start) : NULL;
    if (!out)
        return;
    for (const char *at = out, *end = text->data + text->size; at < end;) {
        gunichar character = 0;
        const size_t size = escaped_character(at, end, &character);
        if (size > 0)
            out += g_unichar_to_utf8(character, out);
        else
            *out++ = *at;
        at += MAX(size, 1);
    }
    text->size = (size_t)(out - text->data);
}

void cell_text_escape(Slice text, Buffer *out)
{
    for (const char *at = text.data, *end = text.data + text.size; at < end; at++) {
        const bool is_non_character =
            *at == '\xef' && end - at >= 3 && at[1] == '\xbf' && (at[2] == '\xbe' || at[2] == '\xbf');
        if (is_non_character) {
            at += 2;
            buffer_append(out, slice_of(*at == '\xbe' ? "_xFFFE_" : "_xFFFF_"));
        } else if (*at == '\0') {
            buffer_append(out, slice_of("_x0000_"));
        } else if (escape_opening(at, end) != NO_UNIT) {
            // Whatever follows may itself be escaped, and so start with the underscore that would end this one.
            buffer_append(out, slice_of("_x005F_"));
        } else {
            buffer_append_byte(out, *at);
        }
    }
    buffer_append_byte(out, '\0');
}
