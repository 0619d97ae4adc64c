/* The lessons: a list of them, from which each opens. */
#pragma once

#include "tui/kit/app.h"

void lessons_open(App *app);
