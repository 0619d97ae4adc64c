/* Rows gathered column by column in Arrow's layout. DuckDB sets aside room for SLAB_ROWS rows of every array that it
 * is given, so batches of a few rows are joined first. */
#pragma once

#include "format/parquet/column.h"

enum { SLAB_ROWS = 2048 };

typedef struct {
    Buffer validity; /* a bit for each row */
    Buffer values;   /* bits for booleans; for text, where each starts and the last ends */
    Buffer text;
    size_t null_count;
} SlabColumn;

typedef struct {
    size_t rows, width;
    size_t size; /* roughly, as DuckDB holds it */
    SlabColumn columns[];
} Slab;

Slab *slab_new(size_t width);
void slab_free(Slab *slab);

/* What is left of an encoded batch. */
typedef struct {
    const char *bytes;
    ColumnBuffers *columns;
    size_t rows;
} Encoded;

/* Moves the first rows of `from` into the slab. */
void slab_take(Slab *slab, const Column *columns, Encoded *from, size_t rows);
