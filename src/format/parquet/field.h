/* The type of a column that DuckDB reads, or of a part of a nested one. */
#pragma once

#include "format/parquet/duck.h"
#include "format/parquet/footer.h"
#include "value/kind.h"

typedef struct Field Field;

struct Field {
    duckdb_type type;
    duckdb_type storage; /* of a decimal: the integer that holds it */
    uint8_t precision, scale;
    bool in_utc;
    bool is_json;
    char *name;      /* as a member of a struct */
    Field *children; /* a struct's members; a list's element; for a map, a struct of key and value */
    size_t child_count;
};

/* Takes `type`, and its own from the start of `nanos`. Returns what cannot be read about it, or NULL.
 * Release the field either way. */
const char *field_init(Field *field, duckdb_logical_type type, NanoFields *nanos);
void field_release(Field *field);

Type field_declared_type(const Field *field);
/* Whether the writer makes the same type of the declared one. */
bool field_keeps_its_type(const Field *field);

static inline bool field_is_nested(const Field *field)
{
    return field->child_count > 0;
}
