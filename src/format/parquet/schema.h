/* What a Parquet file says of itself, where DuckDB's view of it differs. */
#pragma once

#include "format/parquet/duck.h"
#include "format/parquet/footer.h"
#include "format/reader.h"

/* What Shape.memo holds. */
typedef struct {
    bool has_int96;
    NanoField nanos[];
} SchemaMemo;

/* Adds the names, and sets the count of rows and the memo. Refuses what DuckDB would misread.
 * `typeless` gets the size_t place of each column that has only nulls and no type, which DuckDB takes for integers. */
bool schema_read(duckdb_connection connection, int fd, const char *shown, Shape *shape, GArray *typeless,
                 Problems *problems);
