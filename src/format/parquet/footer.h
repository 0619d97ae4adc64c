/* DuckDB keeps the nanoseconds of a timestamp with no zone, but cuts one in UTC, or a time of day, to microseconds.
 * They differ in two bytes of the file's footer, so all are read and written as the first, and those are changed. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* What a field that counts nanoseconds stands for. */
typedef struct {
    bool is_time_of_day;
    bool in_utc;
} NanoField;

/* All such fields of a file, in the order of its schema. */
typedef struct {
    const NanoField *fields;
    size_t count;
} NanoFields;

/* Whether DuckDB has them right as they are. */
bool nano_fields_are_plain(NanoFields nanos);

/* Makes the file's footer say so. False with errno set. */
bool footer_set_nanos(int fd, NanoFields nanos);
/* A temporary copy of the file in which they are all plain; or -1, with errno set. */
int footer_copy_with_plain_nanos(int fd, size_t count);
