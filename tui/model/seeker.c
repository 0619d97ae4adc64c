#include "tui/model/seeker.h"

/* What skimming has found in one input. */
typedef struct {
    GArray *marks;      /* of Bookmark: where batches start, the input's own start first */
    GArray *duplicates; /* of bytes: a bit for each line */
    uint64_t reached;   /* the last line seen */
    bool is_complete;
} Track;

struct Seeker {
    Plan *plan;
    Extent extent;
    Track *tracks;
    Distinct *seen; /* NULL if no row can be a duplicate */
    /* With `seen` it stays open between calls, since a row that was read twice would be its own duplicate. */
    Cursor *skimmer;
    size_t skimmed_input;
    Problems *ignored; /* the survey meets the same ones */
};

Seeker *seeker_new(Plan *plan, Extent extent)
{
    Seeker *seeker = g_new(Seeker, 1);
    *seeker = (Seeker){plan_ref(plan), extent, g_new0(Track, plan->input_count + 1), .ignored = problems_new()};
    seeker->seen = plan->distinct->len > 0 && !extent.raw ? distinct_new() : NULL;
    return seeker;
}

void seeker_free(Seeker *seeker)
{
    g_clear_pointer(&seeker->skimmer, cursor_close);
    g_clear_pointer(&seeker->seen, distinct_free);
    for (size_t i = 0; i < seeker->plan->input_count; i++) {
        g_clear_pointer(&seeker->tracks[i].marks, g_array_unref);
        g_clear_pointer(&seeker->tracks[i].duplicates, g_array_unref);
    }
    g_free(seeker->tracks);
    problems_free(seeker->ignored);
    plan_unref(seeker->plan);
    g_free(seeker);
}

static Track *track_of(Seeker *seeker, size_t input)
{
    Track *track = &seeker->tracks[input];
    if (!track->marks) {
        track->marks = g_array_set_size(g_array_new(false, true, sizeof(Bookmark)), 1);
        track->duplicates = g_array_new(false, true, 1);
    }
    return track;
}

static Bookmark mark_at(const Track *track, size_t index)
{
    return g_array_index(track->marks, Bookmark, index);
}

static void note_batch(Track *track, const Rows *rows)
{
    const Batch *batch = rows->batch;
    if (batch->start.line > mark_at(track, track->marks->len - 1).line)
        g_array_append_val(track->marks, batch->start);
    for (uint32_t row = 0; row < batch->rows; row++) {
        const uint64_t line = batch->lines[row];
        track->reached = MAX(track->reached, line);
        if (rows->fates[row] == FATE_DUPLICATE) {
            g_array_set_size(track->duplicates, MAX(track->duplicates->len, (guint)(line / 8 + 1)));
            g_array_index(track->duplicates, uint8_t, line / 8) |= (uint8_t)(1U << line % 8);
        }
    }
}

static void skim_input(Seeker *seeker, size_t input, uint64_t line, const Progress *progress)
{
    Track *track = track_of(seeker, input);
    while (!track->is_complete && track->reached < line && !progress->cancelled) {
        if (!seeker->skimmer || seeker->skimmed_input != input) {
            g_clear_pointer(&seeker->skimmer, cursor_close);
            const CursorOptions options = {.from = mark_at(track, track->marks->len - 1), .seen = seeker->seen};
            seeker->skimmer = cursor_open(seeker->plan, input, options, seeker->ignored);
            seeker->skimmed_input = input;
        }
        const Rows *rows;
        track->is_complete = !seeker->skimmer || cursor_next(seeker->skimmer, &rows, seeker->ignored) != READ_BATCH;
        if (track->is_complete)
            g_clear_pointer(&seeker->skimmer, cursor_close);
        else
            note_batch(track, rows);
    }
}

static void skim(Seeker *seeker, size_t input, uint64_t line, const Progress *progress)
{
    for (size_t earlier = 0; seeker->seen && earlier < input; earlier++)
        skim_input(seeker, earlier, UINT64_MAX, progress);
    skim_input(seeker, input, line, progress);
    if (!seeker->seen)
        g_clear_pointer(&seeker->skimmer, cursor_close); // On a database it would hold a lock.
}

static Fate fate_of(Seeker *seeker, const Rows *rows, uint32_t row)
{
    const GArray *duplicates = track_of(seeker, rows->input)->duplicates;
    const uint64_t line = rows->batch->lines[row];
    if (seeker->extent.raw)
        return FATE_KEPT;
    if (line / 8 < duplicates->len && g_array_index(duplicates, uint8_t, line / 8) & 1U << line % 8)
        return FATE_DUPLICATE;
    return rows->fates[row];
}

/* Adds an input's rows from `place` up to `end_line`, until there are `count`; or with `keep_last`, all of them while
 * dropping the earliest. */
static void collect(Seeker *seeker, Place place, uint64_t end_line, size_t count, bool keep_last, GPtrArray *into,
                    const Progress *progress)
{
    const CursorOptions options = {.from = place.batch, .progress = progress};
    g_autoptr(Cursor) cursor = cursor_open(seeker->plan, place.input, options, seeker->ignored);
    const Rows *rows;
    while (cursor && !progress->cancelled && cursor_next(cursor, &rows, seeker->ignored) == READ_BATCH) {
        const Batch *batch = rows->batch;
        if (seeker->seen && batch->rows > 0)
            skim(seeker, place.input, batch->lines[batch->rows - 1], progress);
        for (uint32_t row = 0; row < batch->rows; row++) {
            const Fate fate = fate_of(seeker, rows, row);
            if (batch->lines[row] >= end_line)
                return;
            if (batch->lines[row] < place.line || (fate != FATE_KEPT && !seeker->extent.show_dropped))
                continue;
            Row *copy = row_copy(rows, row, seeker->extent.raw);
            copy->fate = fate;
            g_ptr_array_add(into, copy);
            if (into->len > count)
                g_ptr_array_remove_index(into, 0);
            if (into->len == count && !keep_last)
                return;
        }
    }
}

GPtrArray *seeker_read_from(Seeker *seeker, Place place, size_t count, const Progress *progress)
{
    GPtrArray *rows = row_list_new();
    for (; place.input < seeker->extent.end_input && rows->len < count && !progress->cancelled;
         place = (Place){place.input + 1})
        collect(seeker, place, UINT64_MAX, count, false, rows, progress);
    return rows;
}

/* Goes back by ever more batches, in case few of their rows are shown. */
static GPtrArray *prepend_from_input(Seeker *seeker, Place place, size_t count, GPtrArray *rows,
                                     const Progress *progress)
{
    skim(seeker, place.input, place.line, progress);
    const Track *track = track_of(seeker, place.input);
    size_t mark = track->marks->len;
    while (mark > 0 && mark_at(track, mark - 1).line >= place.line)
        mark--;
    for (size_t step = 1; mark > 0 && rows->len < count && !progress->cancelled; step *= 2) {
        mark -= MIN(mark, step);
        const Place from = {place.input, mark_at(track, mark).line, mark_at(track, mark)};
        GPtrArray *earlier = row_list_new();
        collect(seeker, from, place.line, count - rows->len, true, earlier, progress);
        g_ptr_array_extend_and_steal(earlier, rows);
        rows = earlier;
        place.line = from.line;
    }
    return rows;
}

GPtrArray *seeker_read_before(Seeker *seeker, Place place, size_t count, const Progress *progress)
{
    GPtrArray *rows = row_list_new();
    for (;; place = (Place){place.input - 1, UINT64_MAX}) {
        if (place.input < seeker->extent.end_input)
            rows = prepend_from_input(seeker, place, count, rows, progress);
        if (place.input <= seeker->extent.first_input || rows->len >= count || progress->cancelled)
            return rows;
    }
}
