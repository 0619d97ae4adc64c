/* The run's own steps on one thread, a batch at a time: for previews, views and lessons.
 * It follows the plan as it stands, provisional or with errors, and stops at no bad row. */
#pragma once

#include "format/rows.h"
#include "plan/plan.h"
#include "run/distinct.h"

typedef struct Cursor Cursor;

typedef struct {
    Bookmark from;  /* the `start` of an earlier batch of this input */
    bool sample;    /* small batches, for a quick first answer */
    Distinct *seen; /* the rows so far, shared between cursors in turn; NULL marks no duplicates */
    const Progress *progress;
} CursorOptions;

/* Reads one input of the plan. An input with no columns gives no batches. */
Cursor *cursor_open(Plan *plan, size_t input, CursorOptions options, Problems *problems);
void cursor_close(Cursor *cursor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cursor, cursor_close)

/* `*rows` is valid until the next call, and may keep none. Its first `plan->width` lanes are the output's; lanes for
 * the plan's other columns follow, though `width` does not count them. `fates` tells what became of each row, and
 * `batch` still holds the input's own cells. */
ReadStatus cursor_next(Cursor *cursor, const Rows **rows, Problems *problems);
