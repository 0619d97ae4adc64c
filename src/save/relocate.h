/* Moves a recipe to a file, so that it means there what it means here. */
#pragma once

#include "recipe/recipe.h"

/* A copy with `path` as its origin and its paths relative to that. It stacks the same inputs under the same labels and
 * with the same settings, which it makes sure of by listing them if their paths change. NULL if that cannot be had. */
Recipe *recipe_relocate(const Recipe *recipe, const char *path, Problems *problems);
