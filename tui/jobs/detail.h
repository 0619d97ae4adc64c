/* The lower part of the Jobs pane: one run's tallies and remarks. */
#pragma once

#include "job/history.h"
#include "tui/kit/draw.h"

/* Takes what the tallies need off the top of `area`, leaving room for the remarks. Inputs that do not fit are folded.
 */
void jobs_draw_tallies(Rect *area, const JobLog *log);
/* `cursor` is the remark that has the keys, or SIZE_MAX. A click on a remark arrives with `target` and its row. */
void jobs_draw_remarks(Rect area, const JobLog *log, size_t cursor, int target);
/* Errors come first here. */
const Problem *jobs_remark(const JobLog *log, size_t index);
