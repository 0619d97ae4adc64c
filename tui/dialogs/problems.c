/* The list of messages, and the way from a problem to its cure. */
#include "tui/dialogs/dialogs.h"
#include "tui/kit/page.h"

typedef enum { FIX_READ_MORE, FIX_READ_OPTIONS, FIX_PAIRING, FIX_FORGET, FIX_LEAVE_OUT, FIX_WRITE_OPTIONS, FIX_SAVE } Fix;

static Fix fix_for(const Plan *plan, const Problem *problem)
{
    if (problem->topic == TOPIC_UNMATCHED)
        return FIX_FORGET;
    if ((problem->topic == TOPIC_PAIRING || problem->topic == TOPIC_UNCONFIRMED) && pairing_layout_due(plan) != PLAN_NONE)
        return FIX_PAIRING;
    if (problem->topic == TOPIC_TARGET && plan->input_count > 0)
        return FIX_WRITE_OPTIONS;
    if (problem->topic == TOPIC_DRIFT)
        return FIX_SAVE;
    if (problem_input(plan, problem) != PLAN_NONE)
        return problem->topic == TOPIC_COLLISION || problem->topic == TOPIC_MISSING ? FIX_READ_MORE : FIX_READ_OPTIONS;
    g_auto(Edit) removal = edit_remove_argument(plan, problem->file);
    return removal.recipe ? FIX_LEAVE_OUT : FIX_READ_MORE;
}

const char *fix_label(const Plan *plan, const Problem *problem)
{
    static const char *const labels[] = {
        [FIX_READ_MORE] = "read it all",      [FIX_READ_OPTIONS] = "fix how it is read",
        [FIX_PAIRING] = "check the pairing",  [FIX_FORGET] = "forget that setting",
        [FIX_LEAVE_OUT] = "leave it out",     [FIX_WRITE_OPTIONS] = "change the target", [FIX_SAVE] = "save the recipe again",
    };
    return labels[fix_for(plan, problem)];
}

void fix_problem(Workspace *workspace, const Problem *problem)
{
    const Plan *plan = workspace->grid.plan;
    switch (fix_for(plan, problem)) {
    case FIX_READ_MORE:
        messages_open(workspace);
        break;
    case FIX_READ_OPTIONS:
        read_dialog_open_for(workspace, problem);
        break;
    case FIX_PAIRING:
        pairing_open(workspace);
        break;
    case FIX_FORGET:
        workspace_commit(workspace, edit_forget_unmatched(plan));
        break;
    case FIX_LEAVE_OUT:
        workspace_commit(workspace, edit_remove_argument(plan, problem->file));
        break;
    case FIX_SAVE:
        save_dialog_open(workspace);
        break;
    case FIX_WRITE_OPTIONS:
        write_dialog_open(workspace);
        break;
    }
}

const Problem *spelling_problem(const Plan *plan, size_t column)
{
    for (size_t i = 0; i < plan->problems->len; i++) {
        const Problem *problem = problems_at(plan->problems, i);
        if ((problem->topic == TOPIC_DATE_ORDER || problem->topic == TOPIC_DECIMAL_MARK) &&
            g_strcmp0(problem->column, plan->columns[column].name) == 0)
            return problem;
    }
    return NULL;
}

void messages_open(Workspace *workspace)
{
    static const char *const headings[] = {"Notes", "Warnings", "Errors, which stop the write"};
    g_autoptr(Problems) problems = problems_group(workspace->grid.plan->problems);
    if (problems->len == 0) {
        app_say(workspace->app, STYLE_GOOD, "There are no messages.");
        return;
    }
    Page *page = page_open(workspace->app, "Messages", "What a batch run would say. : finds any option that they name.");
    for (int severity = SEVERITY_ERROR; severity >= SEVERITY_NOTE; severity--) {
        for (size_t i = 0, count = 0; i < problems->len; i++) {
            if ((int)problems_at(problems, i)->severity != severity)
                continue;
            if (count++ == 0)
                page_add_heading(page, headings[severity]);
            g_autofree char *text = problem_describe(problems_at(problems, i));
            page_add_term(page, glyph(GLYPH_BULLET), text);
        }
    }
}
