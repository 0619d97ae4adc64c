#include "cli/print.h"
#include "cli/runner.h"
#include "export/sql.h"
#include "export/vet.h"
#include "recipe/yaml.h"

/* A recipe that is the only input is opened up, as for `run`, since SQL could not read it as a table. */
static Recipe *stack_of(const Recipe *arguments, Problems *problems)
{
    size_t index = 0;
    const Setting *first = recipe_next(arguments, OPT_INPUTS, &index);
    Compression compression = COMPRESSION_NONE;
    if (!first || recipe_next(arguments, OPT_INPUTS, &index) ||
        format_of_path(first->value, &compression) != &view_format)
        return recipe_copy(arguments);
    Recipe *recipe = recipe_load(first->value, problems);
    g_autoptr(Recipe) overrides = recipe_copy(arguments);
    recipe_remove(overrides, OPT_INPUTS, NULL);
    if (recipe)
        recipe_override(recipe, overrides);
    return recipe;
}

/* The SQL is the query alone, so the target, and the columns that it has now, play no part. */
static void forget_target(Recipe *recipe)
{
    for (OptionId option = OPT_OUTPUT; option <= OPT_ONLY_NEW; option++)
        recipe_remove(recipe, option, NULL);
}

ExitStatus command_sql(const Recipe *arguments)
{
    g_autoptr(Problems) problems = problems_new();
    g_autoptr(Recipe) recipe = stack_of(arguments, problems);
    if (!recipe || !recipe_check(recipe, problems))
        return print_refusal(problems);
    forget_target(recipe);

    Progress *progress = runner_catch_signals();
    g_autoptr(Survey) survey = survey_new(recipe, NULL);
    g_autofree Quirks *quirks = NULL;
    g_autoptr(Outcome) outcome = export_vet(recipe, survey, progress, &quirks);
    const SqlOptions options = {.dialect = (SqlDialect)recipe_choice(arguments, OPT_DIALECT), .quirks = quirks};
    g_autofree char *sql = outcome->status == RUN_DONE ? sql_script(outcome->plan, options, outcome->problems) : NULL;
    if (!sql)
        return print_refusal(outcome->problems);
    print_problems(outcome->problems);
    return print_output(sql);
}
