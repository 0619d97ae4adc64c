/* A line on standard error that shows how far long work has come. Short work never sees it. */
#pragma once

#include "base/progress.h"

#include <glib.h>

typedef struct Meter Meter;

/* NULL unless standard error is a terminal. Print nothing until it is stopped. */
Meter *meter_start(const Progress *progress);
/* Wipes the line. `meter` may be NULL. */
void meter_stop(Meter *meter);
