/* What a Parquet file says of itself, where DuckDB's view of it differs. */
#pragma once

#include "format/parquet/duck.h"
#include "format/reader.h"

/* What Shape.memo holds. */
typedef struct {
    bool has_int96;
    bool in_utc[]; /* for each nanosecond timestamp field */
} SchemaMemo;

/* Adds the names, and sets the count of rows and the memo. Refuses what DuckDB would misread. */
bool schema_read(duckdb_connection connection, int fd, const char *shown, Shape *shape, Problems *problems);
