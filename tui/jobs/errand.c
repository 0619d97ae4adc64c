#include "tui/jobs/errand.h"

#include "job/excerpt.h"
#include "job/schedule.h"

static void run(Task *task)
{
    Errand *errand = (Errand *)task;
    switch (errand->kind) {
    case ERRAND_CANCEL:
        job_cancel(errand->id, errand->problems);
        break;
    case ERRAND_RERUN:
        errand->id = job_rerun(errand->id, errand->problems);
        break;
    case ERRAND_UNSCHEDULE:
    case ERRAND_LIST:
        if (errand->kind == ERRAND_UNSCHEDULE)
            schedule_remove(errand->text, errand->problems);
        errand->schedules = schedule_list(errand->problems);
        if (errand->schedules && errand->schedules->len)
            schedule_warn_if_idle(errand->problems);
        break;
    case ERRAND_EXCERPT:
        errand->first_line = errand->line > EXCERPT_CONTEXT ? errand->line - EXCERPT_CONTEXT : 1;
        errand->lines = excerpt_read(errand->text, errand->first_line, errand->line + EXCERPT_CONTEXT, &task->progress,
                                     errand->problems);
        break;
    }
}

static void done(Task *task)
{
    Errand *errand = (Errand *)task;
    errand->done(errand->owner, errand);
}

static void free_errand(Task *task)
{
    Errand *errand = (Errand *)task;
    g_free(errand->text);
    problems_free(errand->problems);
    g_clear_pointer(&errand->schedules, g_array_unref);
    g_strfreev(errand->lines);
    g_free(errand);
}

Errand *errand_start(Errand errand)
{
    static const TaskOps ops = {run, done, free_errand};
    Errand *started = g_memdup2(&errand, sizeof errand);
    started->problems = problems_new();
    task_start(&started->task, &ops);
    return started;
}
