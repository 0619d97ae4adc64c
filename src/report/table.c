#include "report/table.h"

#include "base/text.h"

/* A longer cell pushes the rest of its own row aside, rather than every row's. */
enum { MOST_ALIGNED_WIDTH = 44 };

struct TextTable {
    const char *alignments;
    GPtrArray *cells; /* row after row, each ended by NULL */
    GArray *widths;   /* of size_t */
    size_t column;
};

TextTable *text_table_new(const char *alignments)
{
    TextTable *table = g_new(TextTable, 1);
    *table = (TextTable){alignments, g_ptr_array_new_with_free_func(g_free), g_array_new(false, true, sizeof(size_t))};
    return table;
}

static size_t display_width(const char *text)
{
    size_t width = 0;
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        const gunichar code = g_utf8_get_char(at);
        width += g_unichar_iszerowidth(code) ? 0 : g_unichar_iswide(code) ? 2 : 1;
    }
    return width;
}

void text_table_add(TextTable *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    char *cell = text_printable(slice_of(text));
    g_ptr_array_add(table->cells, cell);
    if (table->column == table->widths->len)
        g_array_set_size(table->widths, table->widths->len + 1);
    size_t *width = &g_array_index(table->widths, size_t, table->column++);
    const size_t wanted = MIN(display_width(cell), MOST_ALIGNED_WIDTH);
    *width = MAX(*width, wanted);
}

void text_table_end_row(TextTable *table)
{
    g_ptr_array_add(table->cells, NULL);
    table->column = 0;
}

void text_table_finish(TextTable *table, GString *out)
{
    const size_t last_alignment = strlen(table->alignments) - 1;
    size_t column = 0;
    for (size_t i = 0; i < table->cells->len; i++) {
        const char *cell = table->cells->pdata[i];
        if (!cell) {
            while (out->len > 0 && out->str[out->len - 1] == ' ')
                g_string_truncate(out, out->len - 1);
            g_string_append_c(out, '\n');
            column = 0;
            continue;
        }
        const size_t width = g_array_index(table->widths, size_t, column), used = display_width(cell);
        const int padding = used < width ? (int)(width - used) : 0;
        const int before = table->alignments[MIN(column, last_alignment)] == 'r' ? padding : 0;
        g_string_append_printf(out, "%*s%s%*s", before, "", cell, padding - before + 2, "");
        column++;
    }
    g_ptr_array_unref(table->cells);
    g_array_unref(table->widths);
    g_free(table);
}
