#include "format/sql_text.h"

#include <string.h>

void sql_append_name(GString *sql, SqlDialect dialect, const char *name)
{
    const char quote = dialect == SQL_SPARK ? '`' : '"';
    g_string_append_c(sql, quote);
    for (const char *at = name; *at; at++) {
        if (*at == quote)
            g_string_append_c(sql, quote);
        g_string_append_c(sql, *at);
    }
    g_string_append_c(sql, quote);
}

void sql_append_literal(GString *sql, SqlDialect dialect, const char *text)
{
    if (!text) {
        g_string_append(sql, "NULL");
        return;
    }
    /* In PostgreSQL only E'' gives a backslash the same meaning under every server setting. */
    const bool extended = dialect == SQL_POSTGRES && strchr(text, '\\');
    g_string_append(sql, extended ? "E'" : "'");
    for (const char *at = text; *at; at++) {
        if (*at == '\'')
            g_string_append_c(sql, dialect == SQL_SPARK ? '\\' : '\'');
        else if (*at == '\\' && (extended || dialect == SQL_SPARK))
            g_string_append_c(sql, '\\');
        g_string_append_c(sql, *at);
    }
    g_string_append_c(sql, '\'');
}

char *sql_name(SqlDialect dialect, const char *name)
{
    GString *sql = g_string_new(NULL);
    sql_append_name(sql, dialect, name);
    return g_string_free(sql, false);
}

char *sql_literal(SqlDialect dialect, const char *text)
{
    GString *sql = g_string_new(NULL);
    sql_append_literal(sql, dialect, text);
    return g_string_free(sql, false);
}
