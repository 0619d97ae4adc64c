#include "tui/kit/page.h"

enum { MOST_TERM_WIDTH = 24 };

/* As added, and again as wrapped. */
typedef struct {
    Style style;
    const char *term; /* NULL for text that takes the whole width */
    Slice text;
} Passage;

struct Page {
    View view;
    GStringChunk *strings;
    const char *title, *hint;
    GArray *passages, *lines;
    int term_width, wrapped_width, height;
    size_t top;
};

static void wrap(Page *page, int width)
{
    page->wrapped_width = width;
    g_array_set_size(page->lines, 0);
    for (guint i = 0; i < page->passages->len; i++) {
        Passage line = g_array_index(page->passages, Passage, i);
        g_autoptr(GArray) parts = text_wrap(line.text, line.term ? width - page->term_width : width);
        for (guint part = 0; part < parts->len; part++) {
            line.text = g_array_index(parts, Slice, part);
            g_array_append_val(page->lines, line);
            line.term = line.term ? "" : NULL;
        }
    }
}

/* How many places the top line can have. */
static size_t top_count(const Page *page)
{
    return page->lines->len - MIN(page->lines->len, (guint)page->height) + 1;
}

static void page_draw(View *view, Rect body)
{
    Page *page = (Page *)view;
    Rect heading = rect_take_top(&body, 1);
    body = rect_inset(body, 1, 0);
    if (page->wrapped_width != body.width)
        wrap(page, body.width);
    page->height = body.height;
    page->top = MIN(page->top, top_count(page) - 1);
    const size_t end = MIN(page->top + (size_t)body.height, page->lines->len);
    g_autofree char *place = g_strdup_printf("lines %zu-%zu of %u", page->top + 1, end, page->lines->len);
    draw_heading(&heading, page->title, top_count(page) > 1 ? place : NULL, true);
    for (size_t i = page->top; i < end; i++) {
        const Passage *line = &g_array_index(page->lines, Passage, i);
        Pen pen = pen_at(body, (int)(i - page->top));
        if (line->term)
            pen_cell(&pen, page->term_width, ALIGN_LEFT, STYLE_ACCENT | STYLE_BOLD, line->term);
        pen_slice(&pen, slice_width(line->text, body.width), ALIGN_LEFT, line->style, line->text);
    }
}

static void page_footer(View *view, Footer *footer)
{
    const Page *page = (Page *)view;
    footer_hint(footer, STYLE_PLAIN, "%s", page->hint);
    if (top_count(page) > 1) {
        footer_keys(footer, "Up/Down", "scroll");
        footer_key(footer, ' ', "next page");
    }
    footer_key(footer, PRESS_ESCAPE, "back");
}

static bool page_key(View *view, Key key)
{
    Page *page = (Page *)view;
    if (key.code == 'q' || key.code == PRESS_ENTER) {
        view_close(view);
        return true;
    }
    if (key.code == ' ')
        key.code = PRESS_PAGE_DOWN;
    return key_moves(key_as_motion(key), &page->top, top_count(page), page->height - 1);
}

static void page_free(View *view)
{
    Page *page = (Page *)view;
    g_string_chunk_free(page->strings);
    g_array_unref(page->passages);
    g_array_unref(page->lines);
    g_free(page);
}

Page *page_open(App *app, const char *title, const char *hint)
{
    static const ViewOps ops = {.draw = page_draw, .footer = page_footer, .key = page_key, .free = page_free};
    Page *page = g_new0(Page, 1);
    page->view.ops = &ops;
    page->strings = g_string_chunk_new(1024);
    page->title = g_string_chunk_insert(page->strings, title);
    page->hint = g_string_chunk_insert(page->strings, hint ? hint : "");
    page->passages = g_array_new(false, false, sizeof(Passage));
    page->lines = g_array_new(false, false, sizeof(Passage));
    app_push(app, &page->view);
    return page;
}

static void add_passage(Page *page, Style style, const char *term, Slice text)
{
    const Passage passage = {
        style,
        term ? g_string_chunk_insert(page->strings, term) : NULL,
        {g_string_chunk_insert_len(page->strings, text.size ? text.data : "", (gssize)text.size), text.size},
    };
    g_array_append_val(page->passages, passage);
    page->wrapped_width = -1;
}

void page_add(Page *page, Style style, Slice text)
{
    add_passage(page, style, NULL, text);
}

void page_add_term(Page *page, const char *term, const char *meaning)
{
    page->term_width = CLAMP(text_width(term) + 2, page->term_width, MOST_TERM_WIDTH);
    add_passage(page, STYLE_PLAIN, term, slice_of(meaning));
}

void page_add_heading(Page *page, const char *heading)
{
    if (page->passages->len > 0)
        page_add(page, STYLE_PLAIN, slice_of(""));
    page_add(page, STYLE_BOLD, slice_of(heading));
}
