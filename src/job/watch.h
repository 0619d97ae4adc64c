/* Follows the history on a thread of its own, so that a screen never waits for it. */
#pragma once

#include "job/history.h"

/* The history at one moment. Shared by count and never changed. */
typedef struct {
    GArray *runs;       /* of JobRun, newest first */
    JobLog *log;        /* of the followed run, or NULL */
    Problems *problems; /* from reading the history */
} JobSnapshot;

typedef struct JobWatch JobWatch;

/* `changed` is called on the watch's thread whenever there is a new snapshot. It must not call the watch. */
JobWatch *job_watch_new(void (*changed)(void *data), void *data);
void job_watch_free(JobWatch *watch);
/* Chooses the run whose log is wanted, and looks again at once. */
void job_watch_follow(JobWatch *watch, JobId id);
/* The latest; NULL until the first look. Never waits. */
JobSnapshot *job_watch_snapshot(JobWatch *watch);
void job_snapshot_unref(JobSnapshot *snapshot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JobSnapshot, job_snapshot_unref)
