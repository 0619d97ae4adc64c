#include "tui/lessons/lessons.h"

#include "base/text.h"
#include "cli/print.h"
#include "tui/lessons/view.h"
#include "tui/model/task.h"
#include "tui/tui.h"

#include <unistd.h>

enum { TITLE_WIDTH = 40, PATIENCE_MICROSECONDS = 500000 };

typedef struct Preparation Preparation;

typedef struct {
    View view;
    GPtrArray *lessons;
    Score *scores;
    size_t cursor, top;
    bool moves_on; /* to the next lesson, once the open one is finished */
    Preparation *preparation;
    int64_t deadline;
} LessonList;

/* Works out a lesson's answers. */
struct Preparation {
    Task task;
    LessonList *list;
    GPtrArray *lessons; /* a reference, as the task may outlive the list */
    size_t index;
    GArray *answers;
    Problems *problems;
};

static const Lesson *lesson_at(const GPtrArray *lessons, size_t index)
{
    return lessons->pdata[index];
}

static void open_lesson(LessonList *list, size_t index, GArray *answers)
{
    list->cursor = index;
    list->moves_on = true;
    list->scores[index] = (Score){0};
    const LessonPlace place = {lesson_at(list->lessons, index), index + 1, list->lessons->len, &list->scores[index],
                               &list->view};
    lesson_view_open(list->view.app, place, answers);
}

static void preparation_run(Task *task)
{
    Preparation *preparation = (Preparation *)task;
    preparation->answers = lesson_answers(lesson_at(preparation->lessons, preparation->index), preparation->problems);
}

static void preparation_done(Task *task)
{
    Preparation *preparation = (Preparation *)task;
    preparation->list->preparation = NULL;
    if (preparation->answers)
        open_lesson(preparation->list, preparation->index, g_steal_pointer(&preparation->answers));
    else
        app_say_error(preparation->list->view.app, preparation->problems);
}

static void preparation_free(Task *task)
{
    Preparation *preparation = (Preparation *)task;
    g_clear_pointer(&preparation->answers, g_array_unref);
    g_ptr_array_unref(preparation->lessons);
    problems_free(preparation->problems);
    g_free(preparation);
}

static void prepare(LessonList *list, size_t index)
{
    static const TaskOps ops = {preparation_run, preparation_done, preparation_free};
    task_abandon(list->preparation ? &list->preparation->task : NULL);
    list->cursor = index;
    list->deadline = g_get_monotonic_time() + PATIENCE_MICROSECONDS;
    list->preparation = g_new(Preparation, 1);
    *list->preparation = (Preparation){
        .list = list, .lessons = g_ptr_array_ref(list->lessons), .index = index, .problems = problems_new()};
    task_start(&list->preparation->task, &ops);
}

static void list_update(View *view)
{
    LessonList *list = (LessonList *)view;
    if (list->preparation)
        app_hold_until(view->app, list->deadline);
    if (list->moves_on && view_is_on_top(view)) {
        list->moves_on = false;
        list->cursor += list->scores[list->cursor].is_finished && list->cursor + 1 < list->lessons->len;
    }
}

static void draw_entry(const LessonList *list, size_t index, Pen pen)
{
    const Score *score = &list->scores[index];
    const Lesson *lesson = lesson_at(list->lessons, index);
    const bool is_current = index == list->cursor;
    hotspot_add((Rect){pen.x, pen.y, pen_room(&pen), 1}, (Key){.target = 1, .row = index});
    pen_printf(&pen, STYLE_ACCENT | STYLE_BOLD, "%s %zu  ", is_current ? glyph(GLYPH_POINTER) : " ", index + 1);
    pen_cell(&pen, TITLE_WIDTH, ALIGN_LEFT, is_current ? STYLE_CURSOR : STYLE_PLAIN, lesson->title);
    if (score->is_finished)
        pen_printf(&pen, STYLE_GOOD, "  %s %zu of %zu guesses right", glyph(GLYPH_TICK), score->right, score->asked);
    else
        pen_printf(&pen, STYLE_DIM, "  %u step%s", lesson->steps->len, text_plural(lesson->steps->len));
}

static void list_draw(View *view, Rect body)
{
    LessonList *list = (LessonList *)view;
    Rect area = rect_inset(body, 1, 1);
    draw_paragraph(&area, STYLE_PLAIN,
                   "Each lesson takes a few minutes. You guess what a stack will give, then see what it does. "
                   "The tables are the lesson's own, so none of your files is touched.");
    rect_take_top(&area, 1);
    const Rect entries = rect_take_top(&area, (int)list->lessons->len);
    list->top = scroll_to_show(list->top, list->cursor, list->lessons->len, entries.height);
    for (int row = 0; row < entries.height; row++)
        draw_entry(list, list->top + (size_t)row, pen_at(entries, row));
    rect_take_top(&area, 1);
    const char *about = lesson_at(list->lessons, list->cursor)->about;
    draw_paragraph(&area, STYLE_ACCENT, about ? about : "");
}

static void list_draw_status(View *view G_GNUC_UNUSED, Pen line)
{
    pen_put(&line, STYLE_BAR | STYLE_BOLD, "Lessons");
}

static void list_footer(View *view G_GNUC_UNUSED, Footer *footer)
{
    footer_hint(footer, STYLE_DIM, "To write a lesson of your own, see man rowstack-lesson.");
    footer_key(footer, PRESS_ENTER, "start");
    footer_keys(footer, "Up/Down", "choose");
    footer_key(footer, PRESS_ESCAPE, "leave");
}

static bool list_key(View *view, Key key)
{
    LessonList *list = (LessonList *)view;
    const size_t count = list->lessons->len;
    if (key.code == PRESS_ENTER)
        prepare(list, list->cursor);
    else if (key.code == PRESS_CLICK && key.target)
        prepare(list, key.row);
    else if (key.code >= '1' && key.code <= '9' && key.code - '1' < count)
        prepare(list, key.code - '1');
    else if (key.code == 'q')
        view_close(view);
    else
        return key_moves(key_as_motion(key), &list->cursor, count, (int)count);
    return true;
}

static void list_free(View *view)
{
    LessonList *list = (LessonList *)view;
    task_abandon(list->preparation ? &list->preparation->task : NULL);
    g_ptr_array_unref(list->lessons);
    g_free(list->scores);
    g_free(list);
}

static LessonList *list_open(App *app, GPtrArray *lessons)
{
    static const ViewOps ops = {list_draw, list_draw_status, list_footer, list_key, list_update, list_free};
    LessonList *list = g_new(LessonList, 1);
    *list = (LessonList){.view.ops = &ops, .lessons = g_ptr_array_ref(lessons), .scores = g_new0(Score, lessons->len)};
    app_push(app, &list->view);
    return list;
}

void lessons_open(App *app)
{
    g_autoptr(Problems) problems = problems_new();
    g_autoptr(GPtrArray) lessons = lessons_installed(problems);
    if (lessons)
        list_open(app, lessons);
    else
        app_say_error(app, problems);
}

/* The lessons that the operand stands among: the installed ones for none or a number, else just its file. */
static GPtrArray *find_lessons(const char *operand, size_t *index, Problems *problems)
{
    if (operand && strspn(operand, G_CSET_DIGITS) < strlen(operand)) {
        Lesson *lesson = lesson_load(operand, problems);
        GPtrArray *alone = lesson ? g_ptr_array_new_with_free_func((GDestroyNotify)lesson_free) : NULL;
        if (lesson)
            g_ptr_array_add(alone, lesson);
        return alone;
    }
    g_autoptr(GPtrArray) lessons = lessons_installed(problems);
    guint64 number = 1;
    if (lessons && operand && !g_ascii_string_to_unsigned(operand, 10, 1, lessons->len, &number, NULL)) {
        problems_add(problems, SEVERITY_ERROR, TOPIC_USAGE, NULL, 0, "there is no lesson %s; they run from 1 to %u",
                     operand, lessons->len);
        return NULL;
    }
    *index = number - 1;
    return g_steal_pointer(&lessons);
}

/* The caller frees it. */
static char *table_of_contents(const GPtrArray *lessons)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < lessons->len; i++) {
        g_autofree char *title = text_printable(slice_of(lesson_at(lessons, i)->title));
        g_string_append_printf(text, "%zu  %s\n", i + 1, title);
    }
    return g_string_free(text, false);
}

ExitStatus command_learn(const Recipe *arguments)
{
    const char *operand = recipe_text(arguments, OPT_INPUTS);
    g_autoptr(Problems) problems = problems_new();
    size_t index = 0;
    g_autoptr(GPtrArray) lessons = find_lessons(operand, &index, problems);
    g_autoptr(GArray) answers = lessons && operand ? lesson_answers(lesson_at(lessons, index), problems) : NULL;
    if (!lessons || (operand && !answers))
        return print_refusal(problems);
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO)) {
        g_autofree char *text =
            operand ? lesson_answer_sheet(lesson_at(lessons, index), answers) : table_of_contents(lessons);
        return print_output(text);
    }
    App *app = app_new(!recipe_has(arguments, OPT_NO_MOUSE), problems);
    if (!app)
        return print_refusal(problems);
    LessonList *list = list_open(app, lessons);
    if (answers)
        open_lesson(list, index, g_steal_pointer(&answers));
    app_run(app);
    return STATUS_DONE;
}
