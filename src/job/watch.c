#include "job/watch.h"

enum { BUSY_MICROSECONDS = 200 * 1000, IDLE_MICROSECONDS = 1000 * 1000 };

/* Shared by count between its owner and its thread, so that freeing it need not wait for the history. */
struct JobWatch {
    void (*changed)(void *data);
    void *data;

    GMutex mutex;
    GCond asked;
    bool is_asked, is_freed;
    JobId followed;
    JobSnapshot *snapshot;
};

static void snapshot_clear(gpointer data)
{
    JobSnapshot *snapshot = data;
    g_array_unref(snapshot->runs);
    job_log_free(snapshot->log);
    problems_free(snapshot->problems);
}

void job_snapshot_unref(JobSnapshot *snapshot)
{
    if (snapshot)
        g_atomic_rc_box_release_full(snapshot, snapshot_clear);
}

static JobSnapshot *take_snapshot(JobId followed)
{
    JobSnapshot *snapshot = g_atomic_rc_box_new0(JobSnapshot);
    snapshot->problems = problems_new();
    snapshot->runs = history_runs(snapshot->problems);
    if (!snapshot->runs)
        snapshot->runs = g_array_new(false, false, sizeof(JobRun));
    else if (followed)
        snapshot->log = history_log(followed, snapshot->problems);
    return snapshot;
}

static void watch_clear(gpointer data)
{
    JobWatch *watch = data;
    job_snapshot_unref(watch->snapshot);
    g_mutex_clear(&watch->mutex);
    g_cond_clear(&watch->asked);
}

static int64_t pause_after(const JobSnapshot *snapshot)
{
    for (size_t i = 0; i < snapshot->runs->len; i++)
        if (g_array_index(snapshot->runs, JobRun, i).status == JOB_RUNNING)
            return BUSY_MICROSECONDS;
    return IDLE_MICROSECONDS;
}

static gpointer keep_looking(gpointer data)
{
    JobWatch *watch = data;
    g_mutex_lock(&watch->mutex);
    while (!watch->is_freed) {
        const JobId followed = watch->followed;
        watch->is_asked = false;
        g_mutex_unlock(&watch->mutex);
        JobSnapshot *snapshot = take_snapshot(followed);
        const int64_t deadline = g_get_monotonic_time() + pause_after(snapshot);
        g_mutex_lock(&watch->mutex);
        job_snapshot_unref(watch->snapshot);
        watch->snapshot = snapshot;
        if (!watch->is_freed)
            watch->changed(watch->data);
        while (!watch->is_asked && g_cond_wait_until(&watch->asked, &watch->mutex, deadline))
            continue;
    }
    g_mutex_unlock(&watch->mutex);
    g_atomic_rc_box_release_full(watch, watch_clear);
    return NULL;
}

JobWatch *job_watch_new(void (*changed)(void *data), void *data)
{
    JobWatch *watch = g_atomic_rc_box_new0(JobWatch);
    watch->changed = changed;
    watch->data = data;
    g_mutex_init(&watch->mutex);
    g_cond_init(&watch->asked);
    g_thread_unref(g_thread_new("jobs", keep_looking, g_atomic_rc_box_acquire(watch)));
    return watch;
}

static void ask(JobWatch *watch, JobId followed, bool is_freed)
{
    g_mutex_lock(&watch->mutex);
    watch->followed = followed;
    watch->is_freed = is_freed;
    watch->is_asked = true;
    g_cond_signal(&watch->asked);
    g_mutex_unlock(&watch->mutex);
}

void job_watch_free(JobWatch *watch)
{
    if (!watch)
        return;
    ask(watch, 0, true);
    g_atomic_rc_box_release_full(watch, watch_clear);
}

void job_watch_follow(JobWatch *watch, JobId id)
{
    ask(watch, id, false);
}

JobSnapshot *job_watch_snapshot(JobWatch *watch)
{
    g_mutex_lock(&watch->mutex);
    JobSnapshot *snapshot = watch->snapshot ? g_atomic_rc_box_acquire(watch->snapshot) : NULL;
    g_mutex_unlock(&watch->mutex);
    return snapshot;
}
