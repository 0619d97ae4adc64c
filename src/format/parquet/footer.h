/* DuckDB cuts a timestamp in UTC to microseconds, but keeps the nanoseconds of one with no zone. The two differ in one
 * byte of the file's footer, so they are read and written as the second, and that byte is changed. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Marks each of the file's `count` nanosecond timestamp fields, in the order of its schema, as in UTC or not.
 * False with errno set. */
bool footer_set_zones(int fd, const bool *in_utc, size_t count);
/* A temporary copy of the file with no such field in UTC; or -1, with errno set. */
int footer_copy_without_zones(int fd, size_t count);
