/* The start of a delimited file: its dialect, its header, and where its rows begin. */
#pragma once

#include "format/reader.h"

typedef enum { HEAD_FOUND, HEAD_NEEDS_MORE, HEAD_REFUSED } HeadStatus;

/* `text` is the file's first bytes, ending in a line end; `is_all` if no more can be had.
 * Fills the shape's names, dialect and header line, and `body`. */
HeadStatus head_read(Slice text, bool is_all, const ReadRequest *request, Shape *shape, Bookmark *body,
                     Problems *problems);
