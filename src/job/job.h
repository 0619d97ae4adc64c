/* A job is a named run that the history records. These start one in a process of its own, which outlives the caller.
 *
 * They wait for the history, and for a piped input to end, so a screen calls them from a worker thread. */
#pragma once

#include "survey/survey.h"

/* Counts from 1; 0 is none. */
typedef int64_t JobId;

/* What the history calls a run of this recipe: its `name`, or else that of `file` (or NULL), or else its target's.
 * The caller frees it. */
char *job_name(const Recipe *recipe, const char *file);

/* Runs a recipe as it stands in memory, in the working folder. It needs an output, and by position its accept-header
 * settings. `survey` (or NULL) holds its piped inputs. A password reaches the process but not the history.
 * By the time this returns, the history shows the job as running. 0 on failure or if `progress` was cancelled. */
JobId job_start(const Recipe *recipe, const Survey *survey, const Progress *progress, Problems *problems);
/* Starts what an earlier run did, in its folder, reading its recipe file afresh if it had one. */
JobId job_rerun(JobId earlier, Problems *problems);
/* Asks a running job to stop, whoever started it, and does not wait for that. */
bool job_cancel(JobId id, Problems *problems);
