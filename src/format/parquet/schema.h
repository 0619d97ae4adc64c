/* What a Parquet file says of itself, where DuckDB's view of it differs. */
#pragma once

#include "format/parquet/duck.h"
#include "format/reader.h"

/* Adds the names, sets the count of rows, and makes the memo: a bool for each nanosecond timestamp field, true if it is
 * in UTC. Refuses what DuckDB would misread. */
bool schema_read(duckdb_connection connection, int fd, const char *shown, Shape *shape, Problems *problems);
