/* An output column as DuckDB is given it: as the nearest of Arrow's types that loses nothing. */
#pragma once

#include "format/writer.h"

typedef enum {
    HELD_AS_TEXT,
    HELD_AS_BOOLEAN,
    HELD_AS_INTEGER,
    HELD_AS_DECIMAL,
    HELD_AS_DOUBLE,
    HELD_AS_DATE,
    HELD_AS_MICROSECONDS,
    HELD_AS_NANOSECONDS,
} HeldAs;

typedef struct {
    HeldAs held_as;
    uint8_t precision, scale; /* of a decimal */
    bool in_utc;
    char format[16];    /* Arrow's name of the type */
    const char *native; /* the type that DuckDB is to cast it to, or NULL */
} Column;

Column column_for(Type type);

/* The bytes that one value takes; for text, its size as an int32_t. */
size_t column_value_size(const Column *column);

/* Where the parts of an encoded column start in the bytes that hold them. */
typedef struct {
    size_t present; /* a byte for each row, 0 for null */
    size_t values;
    size_t text, text_size;
} ColumnBuffers;

/* Appends the kept rows of column `index`. Returns how many it took: all, or those before a value that does not fit. */
size_t column_encode(const Column *column, const Rows *rows, size_t index, Buffer *out, ColumnBuffers *buffers);
/* Whether a value can fail to fit although it is of the column's kind. */
bool column_has_narrow_range(const Column *column);
bool column_holds(const Column *column, Slice text);
