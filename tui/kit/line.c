#include "tui/kit/line.h"

void line_release(Line *line)
{
    if (line->text)
        g_string_free(line->text, true);
    *line = (Line){0};
}

const char *line_text(const Line *line)
{
    return line->text ? line->text->str : "";
}

void line_set(Line *line, const char *text, bool is_suggested)
{
    GString *copy = g_string_new(text);
    line_release(line);
    *line = (Line){copy, copy->len, is_suggested && copy->len > 0};
}

/* A file's name need not be UTF-8, so these only look for the bytes that continue a character. */
static size_t place_before(const Line *line, size_t place)
{
    while (place > 0 && (line->text->str[--place] & 0xc0) == 0x80)
        continue;
    return place;
}

static size_t place_after(const Line *line, size_t place)
{
    while (place < line->text->len && (line->text->str[++place] & 0xc0) == 0x80)
        continue;
    return place;
}

static size_t word_start(const Line *line)
{
    size_t place = place_before(line, line->caret);
    while (place > 0 && !strchr(" /,:", line->text->str[place - 1]))
        place--;
    return place;
}

static void erase(Line *line, size_t from, size_t to)
{
    if (line->is_suggested) {
        from = 0;
        to = line->text->len;
    }
    g_string_erase(line->text, (gssize)from, (gssize)(to - from));
    line->caret = from;
}

static void insert(Line *line, gunichar code)
{
    erase(line, line->caret, line->caret);
    g_string_insert_unichar(line->text, (gssize)line->caret, code);
    line->caret += (size_t)g_unichar_to_utf8(code, NULL);
}

bool line_key(Line *line, Key key)
{
    if (!line->text)
        line_set(line, NULL, false);
    if (key_is_printable(key))
        insert(line, key.code);
    else if (key.code == PRESS_BACKSPACE)
        erase(line, place_before(line, line->caret), line->caret);
    else if (key.code == PRESS_DELETE)
        erase(line, line->caret, place_after(line, line->caret));
    else if (key.code == PRESS_CONTROL('u'))
        erase(line, 0, line->caret);
    else if (key.code == PRESS_CONTROL('k'))
        erase(line, line->caret, line->text->len);
    else if (key.code == PRESS_CONTROL('w'))
        erase(line, word_start(line), line->caret);
    else if (key.code == PRESS_LEFT)
        line->caret = place_before(line, line->caret);
    else if (key.code == PRESS_RIGHT)
        line->caret = place_after(line, line->caret);
    else if (key.code == PRESS_HOME || key.code == PRESS_CONTROL('a'))
        line->caret = 0;
    else if (key.code == PRESS_END || key.code == PRESS_CONTROL('e'))
        line->caret = line->text->len;
    else
        return false;
    line->is_suggested = false;
    return true;
}

static void put_part(Pen *pen, Style style, Slice part)
{
    pen_slice(pen, slice_width(part, pen_room(pen)), ALIGN_LEFT, style, part);
}

void line_draw(const Line *line, Pen *pen, int width, bool focused)
{
    const char *text = line_text(line);
    const size_t size = strlen(text);
    const int room = MAX(MIN(width, pen_room(pen)) - 2, 0);
    size_t first = line->caret;
    while (first > 0) {
        const size_t earlier = place_before(line, first);
        if (slice_width((Slice){text + earlier, line->caret - earlier}, room) >= room)
            break;
        first = earlier;
    }
    pen_put(pen, focused ? STYLE_ACCENT : STYLE_DIM, first > 0 ? glyph(GLYPH_CUT) : "[");
    Pen inside = {pen->x, pen->y, pen->x + room};
    const size_t after = focused && line->caret < size ? place_after(line, line->caret) : line->caret;
    put_part(&inside, focused && line->is_suggested ? STYLE_CURSOR : STYLE_PLAIN,
             (Slice){text + first, line->caret - first});
    if (focused)
        put_part(&inside, STYLE_REVERSE,
                 after > line->caret ? (Slice){text + line->caret, after - line->caret} : slice_of(" "));
    pen_cell(&inside, room, ALIGN_LEFT, STYLE_PLAIN, text + after);
    pen->x += room;
    pen_put(pen, focused ? STYLE_ACCENT : STYLE_DIM, "]");
}
