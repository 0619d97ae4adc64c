#include "target/table_sql.h"

#include "format/sql_text.h"

/* Temporary tables, whose columns are c0, c1 and so on. */
#define STAGE "rowstack_stage"
#define KEYS "rowstack_keys"
/* On a SQLite table, for the length of an upsert. */
#define INDEX "rowstack_upsert"

static bool is_postgres(const TableChange *change)
{
    return change->database->ops->dialect == SQL_POSTGRES;
}

G_GNUC_PRINTF(4, 5)
static bool run(const TableChange *change, uint64_t *count, Problems *problems, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sql = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return change->database->ops->execute(change->database, sql, count, problems);
}

/* A pattern for each `included` column (NULL: all), with % as its name, @ as its name in a string, # as its name in
 * STAGE and $ as its type. */
static char *list_columns(const TableChange *change, const bool *included, const char *pattern, const char *separator)
{
    GString *sql = g_string_new(NULL);
    for (size_t i = 0; i < change->plan->width; i++) {
        if (included && !included[i])
            continue;
        g_string_append(sql, sql->len > 0 ? separator : "");
        for (const char *at = pattern; *at; at++) {
            if (*at == '%')
                sql_append_name(sql, change->database->ops->dialect, change->columns[i].name);
            else if (*at == '@')
                sql_append_literal(sql, change->database->ops->dialect, change->columns[i].name);
            else if (*at == '#')
                g_string_append_printf(sql, "c%zu", i);
            else if (*at == '$')
                g_string_append(sql, change->columns[i].type);
            else
                g_string_append_c(sql, *at);
        }
    }
    return g_string_free(sql, false);
}

/* Per column, whether it is part of the key. */
static bool *mark_keys(const Plan *plan)
{
    bool *is_key = g_new0(bool, plan->width);
    for (size_t i = 0; i < plan->keys->len; i++)
        is_key[g_array_index(plan->keys, size_t, i)] = true;
    return is_key;
}

static bool create_table(const TableChange *change, Problems *problems)
{
    const char *table = change->database->table;
    g_autofree char *columns = list_columns(change, NULL, "% $", ", ");
    return (!change->exists || run(change, NULL, problems, "DROP TABLE %s", table)) &&
           run(change, NULL, problems, "CREATE TABLE %s (%s)", table, columns);
}

static bool reuse_table(const TableChange *change, Problems *problems)
{
    const char *table = change->database->table;
    if (change->mode == MODE_TRUNCATE &&
        !run(change, NULL, problems, "%s %s", is_postgres(change) ? "TRUNCATE" : "DELETE FROM", table))
        return false;
    for (size_t i = 0; i < change->plan->width; i++) {
        g_autofree char *name = sql_name(change->database->ops->dialect, change->columns[i].name);
        if (!change->plan->columns[i].in_target &&
            !run(change, NULL, problems, "ALTER TABLE %s ADD COLUMN %s %s", table, name, change->columns[i].type))
            return false;
    }
    return true;
}

/* Unless the primary key or an index finds rows by key, SQLite would scan the table once for each new row. */
static bool index_keys(const TableChange *change, const bool *is_key, Problems *problems)
{
    const char *own_name = change->plan->survey->destination->location->table;
    g_autofree char *table = sql_literal(SQL_SQLITE, own_name);
    g_autofree char *unqualified = sql_name(SQL_SQLITE, own_name);
    g_autofree char *texts = list_columns(change, is_key, "@", ", ");
    g_autofree char *names = list_columns(change, is_key, "%", ", ");
    uint64_t is_indexed = 0;
    if (!run(change, &is_indexed, problems,
             "SELECT (SELECT count(*) = 1 AND min(name IN (%s)) FROM pragma_table_info(%s) WHERE pk)"
             " OR EXISTS (SELECT 1 FROM pragma_index_list(%s) AS i, pragma_index_xinfo(i.name) AS c"
             " WHERE c.key AND NOT i.partial GROUP BY i.name"
             " HAVING sum(c.name IN (%s) AND c.coll = 'BINARY') = count(*) AND (i.\"unique\" OR count(*) = %u))",
             texts, table, table, texts, change->plan->keys->len))
        return false;
    return is_indexed || run(change, NULL, problems, "CREATE INDEX main." INDEX " ON %s (%s)", unqualified, names);
}

/* Selecting from the table gives the stage its types, so that keys compare there as they do in the table. */
static bool create_stage(const TableChange *change, Problems *problems)
{
    const char *table = change->database->table;
    g_autofree bool *is_key = mark_keys(change->plan);
    g_autofree char *columns = list_columns(change, NULL, "% AS #", ", ");
    g_autofree char *keys = list_columns(change, is_key, "#", ", ");
    if (!run(change, NULL, problems, "CREATE TEMP TABLE " STAGE " AS SELECT %s FROM %s LIMIT 0", columns, table) ||
        !run(change, NULL, problems, "CREATE TEMP TABLE " KEYS " AS SELECT %s FROM " STAGE, keys))
        return false;
    if (!is_postgres(change))
        return index_keys(change, is_key, problems);
    /* With no unique index, only the lock keeps another writer from adding the same key meanwhile. */
    return run(change, NULL, problems,
               "ALTER TABLE " STAGE " ADD COLUMN rowid bigserial; LOCK TABLE %s IN SHARE ROW EXCLUSIVE MODE", table);
}

bool table_prepare(TableChange *change, Problems *problems)
{
    const bool reuses = change->exists && change->mode != MODE_REPLACE;
    return (reuses ? reuse_table(change, problems) : create_table(change, problems)) &&
           (change->mode != MODE_UPSERT || create_stage(change, problems));
}

bool table_load_begin(TableChange *change, const bool *included, Problems *problems)
{
    const bool staged = change->mode == MODE_UPSERT;
    g_autofree char *columns = list_columns(change, included, staged ? "#" : "%", ", ");
    g_autofree char *into = g_strdup_printf("%s (%s)", staged ? STAGE : change->database->table, columns);
    size_t width = 0;
    for (size_t i = 0; i < change->plan->width; i++)
        width += included[i];
    return change->database->ops->load_begin(change->database, into, width, problems);
}

/* When a row of the table, t, has the key of one of the stage, s. A SQLite column of no type may hold 1 or '1', which
 * are not equal there, though both are read as 1. */
static char *match_keys(const TableChange *change, const bool *is_key)
{
    const size_t width = change->plan->width;
    g_autofree bool *is_typed = g_new(bool, width), *is_loose = g_new(bool, width);
    for (size_t i = 0; i < width; i++) {
        is_loose[i] = is_key[i] && change->columns[i].storage == STORE_ANY;
        is_typed[i] = is_key[i] && !is_loose[i];
    }
    g_autofree char *typed = list_columns(change, is_typed, "t.% = s.#", " AND ");
    g_autofree char *loose =
        list_columns(change, is_loose, "t.% IN (s.#, s.# || '', iif((s.# + 0) || '' = s.#, s.# + 0, NULL))", " AND ");
    return g_strconcat(typed, *typed && *loose ? " AND " : "", loose, NULL);
}

static bool merge_stage(TableChange *change, const bool *included, Problems *problems)
{
    const char *table = change->database->table;
    g_autofree bool *is_key = mark_keys(change->plan);
    g_autofree bool *is_set = g_new(bool, change->plan->width);
    for (size_t i = 0; i < change->plan->width; i++)
        is_set[i] = included[i] && !is_key[i];
    g_autofree char *keys = list_columns(change, is_key, "#", ", ");
    g_autofree char *same_key = match_keys(change, is_key);
    g_autofree char *no_match = list_columns(change, is_key, "t.% IS NULL", " AND ");
    g_autofree char *settings = list_columns(change, is_set, "% = s.#", ", ");
    g_autofree char *names = list_columns(change, included, "%", ", ");
    g_autofree char *values = list_columns(change, included, "s.#", ", ");
    /* The last row of each key, and where the first stood. */
    g_autofree char *latest =
        g_strdup_printf("(SELECT r.*, g.first FROM (SELECT min(rowid) AS first, max(rowid) AS last FROM " STAGE
                        " GROUP BY %s) AS g JOIN " STAGE " AS r ON r.rowid = g.last) AS s",
                        keys);
    /* A SQLite table may ask that conflicts drop rows silently. */
    const char *strictly = is_postgres(change) ? "" : "OR ABORT";
    const char *own_ids = is_postgres(change) ? "OVERRIDING SYSTEM VALUE" : "";

    if (is_postgres(change) && !run(change, NULL, problems, "ANALYZE " STAGE))
        return false;
    if (*settings && !run(change, NULL, problems, "UPDATE %s %s AS t SET %s FROM %s WHERE %s", strictly, table,
                          settings, latest, same_key))
        return false;
    uint64_t added = 0;
    if (!run(change, &added, problems,
             "INSERT %s INTO %s (%s) %s SELECT %s FROM %s LEFT JOIN %s AS t ON %s WHERE %s ORDER BY s.first", strictly,
             table, names, own_ids, values, latest, table, same_key, no_match))
        return false;
    change->added += added;
    return run(change, NULL, problems, "INSERT INTO " KEYS " SELECT %s FROM " STAGE, keys) &&
           run(change, NULL, problems, "%s " STAGE, is_postgres(change) ? "TRUNCATE" : "DELETE FROM");
}

bool table_load_end(TableChange *change, const bool *included, Problems *problems)
{
    return change->database->ops->load_end(change->database, problems) &&
           (change->mode != MODE_UPSERT || merge_stage(change, included, problems));
}

bool table_count_keys(TableChange *change, uint64_t *keys, Problems *problems)
{
    return run(change, keys, problems, "SELECT count(*) FROM (SELECT DISTINCT * FROM " KEYS ") AS k") &&
           run(change, NULL, problems, "DROP TABLE " KEYS "; DROP TABLE " STAGE) &&
           (is_postgres(change) || run(change, NULL, problems, "DROP INDEX IF EXISTS main." INDEX));
}
