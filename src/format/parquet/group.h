/* The rows of one row group, gathered column by column in Arrow's layout.
 * DuckDB sets aside room for thousands of rows for each array that it is given, so it must be given few, large ones. */
#pragma once

#include "format/parquet/column.h"

typedef struct {
    Buffer validity; /* a bit for each row */
    Buffer values;   /* bits for booleans; for text, where each starts and the last ends */
    Buffer text;
    size_t null_count;
} GroupColumn;

typedef struct {
    size_t rows, width;
    size_t size; /* roughly, as DuckDB holds it */
    GroupColumn columns[];
} Group;

Group *group_new(size_t width);
void group_free(Group *group);

/* What is left of an encoded batch. */
typedef struct {
    const char *bytes;
    ColumnBuffers *columns;
    size_t rows;
} Encoded;

/* Moves the first rows of `from` into the group. */
void group_take(Group *group, const Column *columns, Encoded *from, size_t rows);
/* What `rows` would add to Group.size. */
size_t encoded_size(const Encoded *rows, size_t width);
