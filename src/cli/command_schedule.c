/* rowstack schedule and unschedule. */
#include "base/text.h"
#include "cli/command_run.h"
#include "cli/print.h"
#include "job/history.h"
#include "job/schedule.h"

#include <time.h>
#include <unistd.h>

ExitStatus command_schedule(const Recipe *arguments)
{
    g_autoptr(Problems) problems = problems_new();
    g_autofree char *cron = schedule_expression(recipe_text(arguments, OPT_EVERY), recipe_text(arguments, OPT_AT),
                                                recipe_text(arguments, OPT_CRON), problems);
    const char *file = NULL;
    g_autoptr(Recipe) overrides = command_overrides(arguments, &file);
    g_autofree char *name = cron ? schedule_add(file, overrides, cron, problems) : NULL;
    if (!name)
        return print_refusal(problems);
    print_problems(problems);
    if (isatty(STDERR_FILENO)) {
        g_autofree char *next = job_time(schedule_next(cron, time(NULL)));
        g_autofree char *word = text_shell_word(name);
        print_remark("scheduled, and first due %s; to stop it: rowstack unschedule %s", next, word);
    }
    return STATUS_DONE;
}

ExitStatus command_unschedule(const Recipe *arguments)
{
    g_autoptr(Problems) problems = problems_new();
    const char *name = recipe_text(arguments, OPT_INPUTS);
    if (!schedule_remove(name, problems))
        return print_refusal(problems);
    if (isatty(STDERR_FILENO))
        print_remark("\"%s\" is no longer scheduled", name);
    return STATUS_DONE;
}
