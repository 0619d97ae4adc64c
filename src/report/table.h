/* Plain text in columns that line up on a terminal. */
#pragma once

#include <glib.h>

typedef struct TextTable TextTable;

/* A letter for each column: 'l' aligns it left and 'r' right. The last stands for all further ones. */
TextTable *text_table_new(const char *alignments);
/* Adds a cell to the current row. Its text is made printable. */
void text_table_add(TextTable *table, const char *format, ...) G_GNUC_PRINTF(2, 3);
void text_table_end_row(TextTable *table);
/* Appends the rows to `out`, and frees the table. */
void text_table_finish(TextTable *table, GString *out);
