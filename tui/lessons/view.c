#include "tui/lessons/view.h"

#include "tui/kit/line.h"
#include "tui/kit/page.h"
#include "tui/workspace.h"

enum { GUESS_WIDTH = 30, SQL_WIDTH = 37, SQL_HEIGHT = 6, TEXT_WIDTH = 100 };
enum { WIDE_SCREEN = 110, USUAL_BODY = 20, TALL_BODY = 28 };

typedef enum {
    STAGE_GUESSING, /* the result is hidden */
    STAGE_SHOWING,  /* inputs, result and SQL */
    STAGE_TRYING,   /* the whole workspace has the keys */
} Stage;

typedef struct {
    View view;
    LessonPlace place;
    GArray *answers;
    GPtrArray *guesses; /* per step, once it is revealed; else NULL */
    size_t index;
    Stage stage;
    Line guess;
    Workspace *given;
    Workspace *result; /* NULL until it is shown */
    bool is_reached;
} LessonView;

static const LessonStep *current_step(const LessonView *self)
{
    return lesson_step(self->place.lesson, self->index);
}

static const Answer *current_answer(const LessonView *self)
{
    return &g_array_index(self->answers, Answer, self->index);
}

static const char *step_target(const LessonView *self)
{
    return recipe_text(current_step(self)->recipe, OPT_OUTPUT);
}

static bool is_last_step(const LessonView *self)
{
    return self->index + 1 == self->answers->len;
}

static void close_workspaces(LessonView *self)
{
    g_clear_pointer(&self->given, workspace_free);
    g_clear_pointer(&self->result, workspace_free);
}

/* A refused stack gets its workspace only to be tried, as that may open a dialog over the answer. */
static void enter_stage(LessonView *self, Stage stage)
{
    self->stage = stage;
    if (!self->result && (stage == STAGE_TRYING || !current_answer(self)->refusal))
        self->result = workspace_new(self->view.app, current_answer(self)->result);
}

static void go_to_step(LessonView *self, size_t index)
{
    close_workspaces(self);
    line_set(&self->guess, NULL, false);
    self->index = index;
    self->is_reached = false;
    self->stage = STAGE_GUESSING;
    self->given = workspace_new(self->view.app, current_answer(self)->given);
    if (current_step(self)->ask == ASK_NOTHING || self->guesses->pdata[index])
        enter_stage(self, current_step(self)->goal ? STAGE_TRYING : STAGE_SHOWING);
}

static void go_on(LessonView *self)
{
    if (!is_last_step(self)) {
        go_to_step(self, self->index + 1);
        return;
    }
    self->place.score->is_finished = true;
    view_close(&self->view);
}

static void reveal(LessonView *self)
{
    const char *guess = line_text(&self->guess);
    self->guesses->pdata[self->index] = g_strdup(guess);
    self->place.score->asked += *guess != '\0';
    self->place.score->right += answer_matches(current_answer(self), current_step(self)->ask, guess);
    enter_stage(self, STAGE_SHOWING);
}

static void lesson_update(View *view)
{
    LessonView *self = (LessonView *)view;
    workspace_update(self->given);
    if (!self->result)
        return;
    workspace_update(self->result);
    if (current_step(self)->goal && workspace_is_settled(self->result))
        self->is_reached = answer_is_reached(current_answer(self), workspace_plan(self->result));
}

static void draw_guess(LessonView *self, Pen pen)
{
    pen_put(&pen, STYLE_BOLD, "Your guess: ");
    line_draw(&self->guess, &pen, MIN(GUESS_WIDTH, pen_room(&pen)), view_is_on_top(&self->view));
    pen_printf(&pen, STYLE_DIM, "  %s", ask_hint(current_step(self)->ask));
}

static void draw_verdict(const LessonView *self, Pen pen)
{
    const Answer *answer = current_answer(self);
    const char *guess = self->guesses->pdata[self->index];
    if (answer_matches(answer, current_step(self)->ask, guess)) {
        pen_printf(&pen, STYLE_GOOD | STYLE_BOLD, "%s Right: %s", glyph(GLYPH_TICK), answer->value);
        return;
    }
    if (*guess)
        pen_printf(&pen, STYLE_WARN, "%s You guessed %s. ", glyph(GLYPH_CROSS), guess);
    pen_printf(&pen, STYLE_BOLD, "The answer: %s", answer->value);
}

/* Takes the lines that the step's words need off the top of `area`. Once revealed, the question stays if `is_roomy`. */
static void draw_words(LessonView *self, Rect *area, bool is_roomy)
{
    const LessonStep *step = current_step(self);
    const bool is_answered = step->goal ? self->is_reached : step->ask != ASK_NOTHING && self->stage != STAGE_GUESSING;
    Rect words = rect_inset(*area, 1, 0);
    words.width = MIN(words.width, TEXT_WIDTH);
    if (is_roomy || !is_answered || !step->reveal)
        draw_paragraph(&words, is_answered ? STYLE_DIM : STYLE_PLAIN, step->text);
    if (self->stage == STAGE_GUESSING) {
        rect_take_top(&words, 1);
        draw_guess(self, pen_at(rect_take_top(&words, 1), 0));
    } else if (is_answered) {
        rect_take_top(&words, is_roomy);
        Pen pen = pen_at(rect_take_top(&words, 1), 0);
        if (step->goal)
            pen_printf(&pen, STYLE_GOOD | STYLE_BOLD, "%s Done", glyph(GLYPH_TICK));
        else
            draw_verdict(self, pen);
    }
    if (step->reveal && (is_answered || (!step->goal && step->ask == ASK_NOTHING)))
        draw_paragraph(&words, STYLE_PLAIN, step->reveal);
    rect_take_top(area, words.y - area->y);
}

/* The step's SQL, or that of what the learner has made of it. The caller frees it. */
static char *current_sql(const LessonView *self)
{
    if (self->stage == STAGE_TRYING && workspace_is_settled(self->result))
        return lesson_sql(workspace_plan(self->result));
    return g_strdup(current_answer(self)->sql);
}

static void draw_sql(const LessonView *self, Rect area)
{
    g_autofree char *sql = current_sql(self);
    draw_heading(&area, "SQL", NULL, false);
    area = rect_inset(area, 1, 0);
    draw_paragraph(&area, sql ? STYLE_TEAL : STYLE_DIM, sql ? g_strchomp(sql) : "None for this step.");
}

static void draw_result(LessonView *self, Rect area)
{
    const Answer *answer = current_answer(self);
    const char *target = step_target(self);
    if (self->stage != STAGE_GUESSING && !answer->refusal && !target) {
        workspace_draw_preview(self->result, area);
        return;
    }
    g_autofree char *title = target ? g_strdup_printf("%s afterwards", target) : g_strdup("Result");
    Rect heading = area;
    if (self->stage == STAGE_GUESSING) {
        draw_heading(&area, title, "hidden for now", false);
        Pen pen = pen_at(area, (area.height - 1) / 2);
        pen.x += area.width / 2;
        pen_put(&pen, STYLE_ACCENT | STYLE_BOLD, "?");
    } else if (answer->refusal) {
        draw_heading(&area, "Refused", NULL, false);
        area = rect_inset(area, 1, 0);
        draw_paragraph(&area, STYLE_BAD, answer->refusal);
    } else {
        workspace_draw_preview(self->result, area);
        draw_heading(&heading, title, NULL, false);
    }
}

/* Enough for the longest table, with its name, its header and the pane's heading. */
static int inputs_height(const LessonView *self)
{
    const Survey *survey = workspace_plan(self->given)->survey;
    uint64_t rows = 0;
    for (size_t i = 0; i < survey_size(survey); i++)
        rows = MAX(rows, survey_input(survey, i)->rows);
    return (int)MIN(rows, 100) + 3;
}

static void lesson_draw(View *view, Rect body)
{
    LessonView *self = (LessonView *)view;
    const bool is_wide = body.width >= WIDE_SCREEN, is_roomy = body.height >= TALL_BODY;
    const int margin = body.height >= USUAL_BODY && (is_roomy || self->stage != STAGE_TRYING);
    rect_take_top(&body, margin);
    if (self->stage == STAGE_TRYING) {
        Rect words = body;
        Rect sql = rect_take_right(&words, is_wide ? body.width * 2 / 5 : 0);
        draw_words(self, &words, false);
        sql.height = rect_take_top(&body, MAX(words.y - body.y + margin, is_wide && is_roomy ? SQL_HEIGHT : 0)).height;
        draw_sql(self, sql);
        workspace_draw(self->result, body);
        return;
    }
    draw_words(self, &body, is_roomy);
    rect_take_top(&body, margin);
    workspace_draw_inputs(self->given, rect_take_top(&body, MIN(inputs_height(self) + is_roomy, body.height / 2)));
    Rect sql = rect_take_right(&body, MAX(body.width * 2 / 5, MIN(SQL_WIDTH, body.width / 2)));
    draw_divider(&sql);
    draw_sql(self, sql);
    draw_result(self, body);
}

static void lesson_draw_status(View *view, Pen line)
{
    const LessonView *self = (LessonView *)view;
    g_autofree char *step = g_strdup_printf("step %zu of %u", self->index + 1, self->answers->len);
    pen_put_right(&line, STYLE_BAR, step);
    if (self->place.count > 1)
        pen_printf(&line, STYLE_BAR, "Lesson %zu of %zu: ", self->place.number, self->place.count);
    pen_printf(&line, STYLE_BAR | STYLE_BOLD, "%s", self->place.lesson->title);
}

static bool may_try(const LessonView *self)
{
    return !step_target(self);
}

static void lesson_footer(View *view, Footer *footer)
{
    LessonView *self = (LessonView *)view;
    const char *onward = is_last_step(self) ? "finish" : "next step";
    if (self->stage == STAGE_TRYING && self->is_reached) {
        footer_hint(footer, STYLE_DIM, "The panes are still yours: try anything before you go on.");
        footer_key(footer, PRESS_ENTER, onward);
        footer_key(footer, 'u', "undo");
        footer_key(footer, 'S', "SQL");
        footer_key(footer, '?', "help");
        return;
    }
    if (self->stage == STAGE_TRYING) {
        footer_key(footer, '.', current_step(self)->goal ? "skip" : onward);
        if (!current_step(self)->goal)
            footer_key(footer, PRESS_ESCAPE, "back");
        workspace_footer(self->result, footer);
        return;
    }
    footer_hint(footer, STYLE_DIM, "$ %s", current_step(self)->command);
    footer_key(footer, PRESS_ENTER, self->stage == STAGE_GUESSING ? "reveal" : onward);
    if (self->stage == STAGE_GUESSING)
        footer_key(footer, '.', "skip");
    else if (may_try(self))
        footer_key(footer, PRESS_TAB, "try it yourself");
    if (self->index > 0)
        footer_key(footer, ',', "back");
    footer_key(footer, PRESS_ESCAPE, "leave lesson");
    footer_key(footer, '?', "help");
}

static void open_help(const LessonView *self)
{
    Page *page = page_open(self->view.app, "In a lesson", NULL);
    page_add(page, STYLE_PLAIN, slice_of(current_step(self)->text));
    page_add_heading(page, "Keys");
    page_add_term(page, "Enter", "reveal the answer, with or without a guess; then go on");
    page_add_term(page, "Tab", "after the answer, open the step in the whole tool, where ? lists every key");
    page_add_term(page, ". ,", "the next step and the one before");
    page_add_term(page, "Esc", "back to the list of lessons");
    page_add_term(page, "q", "after the answer, leave the lessons");
    page_add_heading(page, "The same stack from a shell");
    page_add(page, STYLE_PLAIN, slice_of(current_step(self)->command));
}

static bool step_key(LessonView *self, Key key)
{
    if (key.code == '.')
        go_on(self);
    else if (key.code == ',')
        go_to_step(self, self->index - (self->index > 0));
    else if (key.code == '?' && self->stage != STAGE_TRYING)
        open_help(self);
    else if (key.code == 'q' && self->stage != STAGE_GUESSING)
        view_close(self->place.list);
    else if (key.code == 'L' && self->stage != STAGE_GUESSING)
        view_close(&self->view);
    else
        return false;
    return true;
}

static bool guessing_key(LessonView *self, Key key)
{
    if (key.code == PRESS_ENTER) {
        reveal(self);
        return true;
    }
    // Within a guess, a point or comma is part of it.
    return (!*line_text(&self->guess) && step_key(self, key)) || line_key(&self->guess, key);
}

static bool trying_key(LessonView *self, Key key)
{
    if (workspace_key(self->result, key))
        return true;
    if (key.code != PRESS_ESCAPE || current_step(self)->goal)
        return false;
    go_to_step(self, self->index);
    return true;
}

static bool lesson_key(View *view, Key key)
{
    LessonView *self = (LessonView *)view;
    if (self->stage == STAGE_GUESSING)
        return guessing_key(self, key);
    if (key.code == PRESS_ENTER && (self->stage == STAGE_SHOWING || self->is_reached))
        key.code = '.';
    if (step_key(self, key))
        return true;
    if (self->stage == STAGE_TRYING)
        return trying_key(self, key);
    if (key.code != PRESS_TAB || !may_try(self))
        return false;
    enter_stage(self, STAGE_TRYING);
    return true;
}

static void lesson_view_free(View *view)
{
    LessonView *self = (LessonView *)view;
    close_workspaces(self);
    line_release(&self->guess);
    g_ptr_array_unref(self->guesses);
    g_array_unref(self->answers);
    g_free(self);
}

void lesson_view_open(App *app, LessonPlace place, GArray *answers)
{
    static const ViewOps ops = {lesson_draw, lesson_draw_status, lesson_footer,
                                lesson_key,  lesson_update,      lesson_view_free};
    LessonView *self = g_new(LessonView, 1);
    *self = (LessonView){
        .view.ops = &ops, .place = place, .answers = answers, .guesses = g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_set_size(self->guesses, (gint)answers->len);
    app_push(app, &self->view);
    go_to_step(self, 0);
}
