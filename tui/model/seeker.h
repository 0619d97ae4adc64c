/* Reads a few rows from anywhere in a result, forwards or backwards. It remembers where batches start, and which rows
 * are duplicates, rather than any rows. It waits for files, and belongs to one thread at a time. */
#pragma once

#include "tui/model/sheet.h"

/* Which rows there are. */
typedef struct {
    size_t first_input, end_input;
    bool raw;          /* the inputs' own cells, of every row */
    bool show_dropped; /* duplicates and filtered rows too */
} Extent;

/* Just before a line of an input. */
typedef struct {
    size_t input;
    uint64_t line;
    Bookmark batch; /* at or before it; may be all zero */
} Place;

typedef struct Seeker Seeker;

Seeker *seeker_new(Plan *plan, Extent extent);
void seeker_free(Seeker *seeker);

/* Each returns a new array of up to `count` Rows, in order: fewer only at that end of the extent, or if cancelled. */
GPtrArray *seeker_read_from(Seeker *seeker, Place place, size_t count, const Progress *progress);
GPtrArray *seeker_read_before(Seeker *seeker, Place place, size_t count, const Progress *progress);
