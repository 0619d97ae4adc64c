/* Finds the header among the first rows of a table that people laid out: delimited text or a sheet. */
#pragma once

#include "base/problem.h"
#include "recipe/recipe.h"

/* How many rows header_find wants to see, if there are that many. Rows of one cell may go uncounted, up to
 * LONE_HEAD_ROWS. */
enum { HEAD_ROWS = 64, LONE_HEAD_ROWS = 512, PLAIN_HEAD_ROWS = 4 };

typedef struct {
    uint64_t line;
    GPtrArray *cells; /* of owned strings, "" for an empty cell */
} HeadRow;

/* An array of HeadRow that frees their cells. */
GArray *head_rows_new(void);

typedef struct {
    GPtrArray *names;  /* for Shape.names; the caller's to free */
    uint64_t line;     /* for Shape.header_line */
    size_t first_data; /* the index of the row after the header; may be one past the last */
} Header;

/* Whether the first PLAIN_HEAD_ROWS rows leave no doubt, so that header_find needs no more. */
bool header_is_plain(const GArray *rows);
/* Obeys --header-row and --no-header, notes the title rows that it skips, and refuses if unsure.
 * Empty rows may be given or left out. */
bool header_find(const GArray *rows, const Recipe *settings, const char *shown, Header *header, Problems *problems);
