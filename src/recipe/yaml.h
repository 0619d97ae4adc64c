/* A recipe as a file. rowstack-recipe(5) describes the form. */
#pragma once

#include "base/buffer.h"
#include "recipe/recipe.h"

enum { RECIPE_VERSION = 1 };

/* Marks a path that is not UTF-8, in base 64. */
#define YAML_BINARY_TAG "tag:yaml.org,2002:binary"

/* Each setting gets `path` as its origin. NULL, with the line, for anything that is not a recipe of this version.
 * recipe_check is left to the caller, who may lay options over it first. */
Recipe *recipe_load(const char *path, Problems *problems);
Recipe *recipe_from_yaml(Slice text, const char *origin, Problems *problems);

/* Paths stand as they were typed. Passwords and OPTION_UNSAVED settings are left out. The caller frees it. */
char *recipe_to_yaml(const Recipe *recipe);
