/* What the Jobs pane does that may wait, each as a task. */
#pragma once

#include "job/job.h"
#include "tui/model/task.h"

typedef enum { ERRAND_LIST, ERRAND_CANCEL, ERRAND_RERUN, ERRAND_UNSCHEDULE, ERRAND_EXCERPT } ErrandKind;

/* Lines shown on either side of the one that a remark points to. */
enum { EXCERPT_CONTEXT = 3 };

typedef struct Errand Errand;

struct Errand {
    Task task;
    ErrandKind kind;
    JobId id;   /* to cancel or rerun; afterwards, the rerun's own */
    char *text; /* the job to unschedule, or the file to excerpt */
    uint64_t line;
    void (*done)(void *owner, Errand *errand);
    void *owner;

    Problems *problems;
    GArray *schedules; /* after listing or unscheduling */
    char **lines;      /* of the excerpt, from `first_line` on */
    uint64_t first_line;
};

/* Takes `errand.text`. The result is valid as a Task is. */
Errand *errand_start(Errand errand);
