/* rowstack in batch. */
#include "cli/print.h"
#include "cli/runner.h"

ExitStatus command_stack(const Recipe *arguments)
{
    if (recipe_has(arguments, OPT_ONLY_NEW))
        return print_usage_error("--only-new needs a job to remember what was loaded; use it with \"rowstack run\"");
    runner_catch_signals();
    g_autoptr(Survey) survey = survey_new(arguments, NULL);
    g_autoptr(Outcome) outcome = runner_run(arguments, survey, NULL);
    return runner_conclude(outcome);
}
