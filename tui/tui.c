#include "tui/tui.h"

#include "cli/print.h"
#include "recipe/yaml.h"
#include "tui/workspace.h"

static ExitStatus run_screen(const Recipe *recipe, const char *path)
{
    g_autoptr(Problems) problems = problems_new();
    App *app = app_new(!recipe_has(recipe, OPT_NO_MOUSE), problems);
    if (!app)
        return print_refusal(problems);
    g_autoptr(Recipe) decisions = recipe_copy(recipe);
    recipe_remove(decisions, OPT_INTERACTIVE, NULL);
    recipe_remove(decisions, OPT_NO_MOUSE, NULL);
    workspace_open(app, decisions, path);
    app_run(app);
    return STATUS_DONE;
}

ExitStatus command_screen(const Recipe *arguments)
{
    return run_screen(arguments, NULL);
}

ExitStatus command_edit(const Recipe *arguments)
{
    const char *path = recipe_text(arguments, OPT_INPUTS);
    g_autoptr(Problems) problems = problems_new();
    g_autoptr(Recipe) recipe = recipe_load(path, problems);
    if (!recipe)
        return print_refusal(problems);
    g_autoptr(Recipe) overrides = recipe_copy(arguments);
    recipe_remove(overrides, OPT_INPUTS, NULL);
    recipe_override(recipe, overrides);
    return recipe_check(recipe, problems) ? run_screen(recipe, path) : print_refusal(problems);
}
