/* UNION: remembers rows by a 128-bit hash, in at most 40 bytes each. */
#pragma once

#include "format/rows.h"

typedef struct Distinct Distinct;

Distinct *distinct_new(void);
void distinct_free(Distinct *distinct);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Distinct, distinct_free)

/* Replaces `hashes` with one for each kept row, over `columns` (of size_t). Needs no order.
 * With `spare_empty`, a row whose columns are all empty is never a duplicate. */
void distinct_hash(const Rows *rows, const GArray *columns, bool spare_empty, Buffer *hashes);
/* Marks and sifts out the rows seen before. Call it in the order of the rows. */
void distinct_sift(Distinct *distinct, Rows *rows, const Buffer *hashes);
