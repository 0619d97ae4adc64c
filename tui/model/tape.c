#include "tui/model/tape.h"

#include "tui/model/task.h"

enum { NEAR_ROWS = 120, KEPT_ROWS = 400, ROWS_ABOVE_JUMP = 3 };

struct Load {
    Task task;
    Tape *tape;
    Seeker *seeker;
    Fetch fetch;
    Place place;
    size_t count;
    GPtrArray *rows;
};

static void run(Task *task)
{
    Load *load = (Load *)task;
    load->rows = load->fetch == FETCH_FROM || load->fetch == FETCH_LATER
                     ? seeker_read_from(load->seeker, load->place, load->count, &task->progress)
                     : seeker_read_before(load->seeker, load->place, load->count, &task->progress);
}

static void replace_rows(Tape *tape, GPtrArray *rows, bool is_short)
{
    const bool is_end = tape->jump == FETCH_END;
    sheet_release(&tape->sheet);
    tape->sheet = (Sheet){plan_ref(tape->plan), rows};
    tape->cursor = is_end && rows->len > 0 ? rows->len - 1 : 0;
    tape->top = 0;
    tape->has_start = is_end ? is_short : tape->goal.input <= tape->extent.first_input && tape->goal.line == 0;
    tape->has_end = is_end || is_short;
    tape->jump = rows->len == 0 && !tape->has_start ? FETCH_END : FETCH_NOTHING;
}

static void append_rows(Tape *tape, GPtrArray *rows, bool is_short)
{
    g_ptr_array_extend_and_steal(tape->sheet.rows, rows);
    tape->has_end = is_short;
    if (tape->cursor > KEPT_ROWS) {
        const size_t spare = tape->cursor - KEPT_ROWS;
        g_ptr_array_remove_range(tape->sheet.rows, 0, (guint)spare);
        tape->cursor -= spare;
        tape->top -= MIN(tape->top, spare);
        tape->has_start = false;
    }
}

static void prepend_rows(Tape *tape, GPtrArray *rows, bool is_short)
{
    tape->cursor += rows->len;
    tape->top += rows->len - MIN(rows->len, tape->lead);
    tape->lead = 0;
    g_ptr_array_extend_and_steal(rows, tape->sheet.rows);
    tape->sheet.rows = rows;
    tape->has_start = is_short;
    if (rows->len > tape->cursor + KEPT_ROWS) {
        g_ptr_array_set_size(rows, (gint)(tape->cursor + KEPT_ROWS));
        tape->has_end = false;
    }
}

static void done(Task *task)
{
    Load *load = (Load *)task;
    Tape *tape = load->tape;
    tape->load = NULL;
    tape->seeker = g_steal_pointer(&load->seeker);
    if (!task->progress.cancelled) {
        const bool is_short = load->rows->len < load->count;
        if (load->fetch == FETCH_LATER)
            append_rows(tape, g_steal_pointer(&load->rows), is_short);
        else if (load->fetch == FETCH_EARLIER)
            prepend_rows(tape, g_steal_pointer(&load->rows), is_short);
        else
            replace_rows(tape, g_steal_pointer(&load->rows), is_short);
    }
    tape_update(tape);
}

static void load_free(Task *task)
{
    Load *load = (Load *)task;
    g_clear_pointer(&load->seeker, seeker_free);
    g_clear_pointer(&load->rows, g_ptr_array_unref);
    g_free(load);
}

static Fetch next_fetch(const Tape *tape)
{
    const size_t size = sheet_size(&tape->sheet);
    if (tape->jump || size == 0)
        return tape->jump;
    if (!tape->has_end && tape->cursor + NEAR_ROWS > size)
        return FETCH_LATER;
    return !tape->has_start && tape->cursor < NEAR_ROWS ? FETCH_EARLIER : FETCH_NOTHING;
}

static Place place_of_fetch(const Tape *tape, Fetch fetch)
{
    if (fetch == FETCH_FROM || fetch == FETCH_END)
        return fetch == FETCH_FROM ? tape->goal : (Place){tape->extent.end_input};
    const Row *edge = sheet_row(&tape->sheet, fetch == FETCH_LATER ? sheet_size(&tape->sheet) - 1 : 0);
    return (Place){edge->input, edge->line + (fetch == FETCH_LATER), edge->batch};
}

/* Cancelled rather than abandoned, so that what the seeker has learnt comes back. */
static void interrupt(Tape *tape)
{
    if (tape->load)
        tape->load->task.progress.cancelled = true;
}

void tape_update(Tape *tape)
{
    static const TaskOps ops = {run, done, load_free};
    const Fetch fetch = next_fetch(tape);
    // Going back may mean skimming a whole file, which must not hold up the way forward.
    if (tape->load && tape->load->fetch == FETCH_EARLIER && fetch == FETCH_LATER)
        interrupt(tape);
    if (tape->load || !fetch)
        return;
    const size_t width =
        tape->extent.raw ? survey_input(tape->plan->survey, tape->extent.first_input)->width : tape->plan->width;
    tape->load = g_new(Load, 1);
    *tape->load = (Load){.tape = tape,
                         .seeker = g_steal_pointer(&tape->seeker),
                         .fetch = fetch,
                         .place = place_of_fetch(tape, fetch),
                         .count = rows_at_a_time(width)};
    task_start(&tape->load->task, &ops);
}

static void jump(Tape *tape, Fetch fetch, Place goal, size_t lead)
{
    interrupt(tape);
    tape->jump = fetch;
    tape->goal = goal;
    tape->lead = lead;
    tape_update(tape);
}

void tape_go_to(Tape *tape, size_t input, uint64_t line)
{
    jump(tape, FETCH_FROM, (Place){input, line}, ROWS_ABOVE_JUMP);
}

void tape_go_to_end(Tape *tape)
{
    jump(tape, FETCH_END, (Place){0}, 0);
}

const Row *tape_row(const Tape *tape)
{
    return tape->cursor < sheet_size(&tape->sheet) ? sheet_row(&tape->sheet, tape->cursor) : NULL;
}

static void stop(Tape *tape)
{
    task_abandon((Task *)g_steal_pointer(&tape->load));
    g_clear_pointer(&tape->seeker, seeker_free);
    g_clear_pointer(&tape->plan, plan_unref);
}

void tape_open(Tape *tape, Plan *plan, Extent extent)
{
    const Row *row = tape_row(tape);
    const bool is_at_start = tape->has_start && tape->cursor == 0;
    Place goal = {extent.first_input};
    if (row && !is_at_start && row->input >= extent.first_input && row->input < extent.end_input) {
        // A bookmark holds only for the very bytes, read the very way, that it was made from.
        const bool is_same =
            survey_input(plan->survey, row->input) == survey_input(tape->sheet.plan->survey, row->input);
        goal = (Place){row->input, row->line, is_same ? row->batch : (Bookmark){0}};
    }
    stop(tape);
    tape->plan = plan_ref(plan);
    tape->extent = extent;
    tape->seeker = seeker_new(plan, extent);
    if (tape->jump == FETCH_END)
        tape_go_to_end(tape);
    else
        jump(tape, FETCH_FROM, goal, tape->cursor - MIN(tape->top, tape->cursor));
}

void tape_release(Tape *tape)
{
    stop(tape);
    sheet_release(&tape->sheet);
    *tape = (Tape){0};
}
