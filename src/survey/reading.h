/* Reads the rows of a sampled input: its format's reader, then --null, --skip-rows, --skip-footer and empty rows. */
#pragma once

#include "survey/input.h"

typedef struct Reading Reading;

/* Opening an input that is only listed fills in its shape and width.
 * Of `request`, only all_columns, sample, last_reading, from, block_size and progress are used. */
Reading *reading_open(Input *input, ReadRequest request, Problems *problems);
void reading_close(Reading *reading);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reading, reading_close)

/* The two halves of reading a batch, with the threading rules of ReaderOps. `fetch` resets the batch.
 * `decode` may leave quotes doubled: see batch_undouble_quotes. */
ReadStatus reading_fetch(Reading *reading, Batch *batch, Problems *problems);
bool reading_decode(const Reading *reading, Batch *batch, Problems *problems);
/* Both halves, and every cell has its true text. A batch may have no rows. */
ReadStatus reading_next(Reading *reading, Batch *batch, Problems *problems);
/* How much of the stored file has been fetched. */
uint64_t reading_offset(const Reading *reading);
