/* The Jobs pane: schedules and runs, whoever started them. */
#pragma once

#include "tui/kit/app.h"

void jobs_open(App *app);
