/* Quotes names and values, so that users' text stays text in SQL. */
#pragma once

#include "recipe/options.h"

#include <glib.h>

/* Appends a column's or table's name, always quoted. */
void sql_append_name(GString *sql, SqlDialect dialect, const char *name);
/* Appends a string literal, or NULL for NULL. */
void sql_append_literal(GString *sql, SqlDialect dialect, const char *text);

/* The same as new strings, which the caller frees. */
char *sql_name(SqlDialect dialect, const char *name);
char *sql_literal(SqlDialect dialect, const char *text);
