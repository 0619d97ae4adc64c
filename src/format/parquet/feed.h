/* Hands slabs of rows to a query on other threads, as an Arrow stream. Unlike a table function of DuckDB's C API,
 * that lets it encode several row groups at once and still keep their order. */
#pragma once

#include "format/parquet/duck.h"
#include "format/parquet/slab.h"

typedef struct Feed Feed;

/* The columns, which are named c0, c1 and so on, must outlive it. */
Feed *feed_new(const Column *columns, size_t width);
/* Once no query uses it. */
void feed_free(Feed *feed);

/* For duckdb_arrow_scan. */
duckdb_arrow_stream feed_stream(Feed *feed);

/* Takes the slab, and waits while the query is behind. False if the feed has ended. */
bool feed_put(Feed *feed, Slab *slab);
/* The query gets the end of the rows; or an error, unless `complete`. */
void feed_end(Feed *feed, bool complete);
