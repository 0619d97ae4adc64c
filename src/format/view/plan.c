#include "base/limits.h"
#include "format/view/view.h"
#include "recipe/yaml.h"
#include "run/run.h"

#define TOPIC_VIEW TOPIC_INPUT

/* The views that are being opened, from the innermost out. */
typedef struct Opening {
    const Location *view;
    const struct Opening *outer;
    unsigned depth;
} Opening;

/* A view's own views are opened on its thread, so that they can see this. */
static _Thread_local const Opening *opening;

void view_pass_on(const Location *view, const Problems *own, Problems *problems)
{
    const size_t first = problems->len;
    problems_extend(problems, own);
    for (size_t i = first; i < problems->len; i++) {
        Problem *problem = problems_at(problems, i);
        if (problem->topic == TOPIC_CANCELLED || g_strcmp0(problem->file, view->path) == 0)
            continue;
        // What the outer run would offer for another topic, such as asking about a pairing, cannot reach the view.
        const bool is_nested = problem->topic == TOPIC_VIEW;
        problem->topic = TOPIC_VIEW;
        if (!problem->file) {
            problem->file = g_strdup(view->shown);
        } else if (!is_nested) {
            g_autofree char *cause = problem->cause;
            problem->cause = g_strdup_printf("%s (in the view %s)", cause, view->shown);
        }
    }
}

static bool refuse_cycle(const Location *view, const Opening *first, Problems *problems)
{
    g_autoptr(GString) cycle = g_string_new(view->shown);
    for (const Opening *step = opening; step != first->outer; step = step->outer) {
        g_string_prepend(cycle, " -> ");
        g_string_prepend(cycle, step->view->shown);
    }
    problem_set_remedy(problems_add(problems, SEVERITY_ERROR, TOPIC_VIEW, view->shown, 0,
                                    "this view is its own input, in a cycle: %s", cycle->str),
                       "take one of them out of the other's inputs");
    return false;
}

static bool may_open(const Location *view, Problems *problems)
{
    for (const Opening *step = opening; step; step = step->outer)
        if (stamp_same_file(step->view->stamp, view->stamp))
            return refuse_cycle(view, step, problems);
    if (!opening || opening->depth < LIMIT_VIEW_DEPTH)
        return true;
    problems_add(problems, SEVERITY_ERROR, TOPIC_VIEW, view->shown, 0, "views are nested past the limit of %d deep",
                 LIMIT_VIEW_DEPTH);
    return false;
}

static void remove_options(Recipe *recipe, const OptionId *options, size_t count)
{
    for (size_t i = 0; i < count; i++)
        recipe_remove(recipe, options[i], NULL);
}

/* Lists the inputs as a run of the recipe would, whose patterns pass over the files that it writes; then takes all
 * that is about writing out of the recipe. */
static Survey *list_inputs(Recipe *recipe)
{
    static const OptionId how[] = {OPT_MODE, OPT_KEY, OPT_ADD_COLUMNS, OPT_ONLY_NEW, OPT_EXCEL, OPT_OUT_DELIMITER};
    static const OptionId where[] = {OPT_OUTPUT, OPT_FORMAT, OPT_REJECTS, OPT_DUPLICATES, OPT_REPORT};
    remove_options(recipe, how, G_N_ELEMENTS(how));
    const char *output = recipe_text(recipe, OPT_OUTPUT);
    if (output && path_is_url(output))
        recipe_remove(recipe, OPT_OUTPUT, NULL);
    g_autoptr(Survey) survey = survey_new(recipe, NULL);
    remove_options(recipe, where, G_N_ELEMENTS(where));
    if (problems_error(survey->problems))
        return survey_new(recipe, NULL);
    survey_find_destination(survey, recipe);
    return g_steal_pointer(&survey);
}

static bool sample_views(Survey *survey, const Location *view, const Progress *progress, Problems *problems)
{
    const Opening step = {view, opening, opening ? opening->depth + 1 : 1};
    opening = &step;
    bool is_sound = true;
    for (size_t i = 0; is_sound && i < survey_size(survey); i++) {
        if (survey_input(survey, i)->location->format != &view_format)
            continue;
        survey_replace(survey, i, input_sample(survey_input(survey, i), false, progress));
        is_sound = survey_input(survey, i)->state != INPUT_FAILED;
        if (!is_sound)
            view_pass_on(view, survey_input(survey, i)->problems, problems);
    }
    opening = step.outer;
    return is_sound;
}

Plan *view_plan(const Location *view, const Progress *progress, Problems *problems)
{
    g_autoptr(Recipe) recipe = may_open(view, problems) ? recipe_load(view->path, problems) : NULL;
    if (!recipe)
        return NULL;
    g_autoptr(Survey) survey = list_inputs(recipe);
    if (!recipe_check(recipe, problems) || !sample_views(survey, view, progress, problems))
        return NULL;
    Progress own = {0};
    g_autoptr(Plan) plan = run_settle_plan(recipe, survey, &own);
    if (progress_cancelled(progress)) {
        problems_add(problems, SEVERITY_ERROR, TOPIC_CANCELLED, NULL, 0, "cancelled");
        return NULL;
    }
    view_pass_on(view, plan->problems, problems);
    return problems_error(plan->problems) ? NULL : g_steal_pointer(&plan);
}
