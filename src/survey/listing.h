/* Turns a recipe's arguments into inputs: folders, patterns, lists, sheets and tables, with their labels. */
#pragma once

#include "survey/input.h"
#include "target/destination.h"

/* A new array of listed Input, less those that --exclude or the run's own outputs leave out. `destination` may be NULL. */
GPtrArray *list_inputs(const Recipe *recipe, const Destination *destination, Problems *problems);
