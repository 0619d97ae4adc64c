/* Alteryx's Input Data tool: the file that it reads, and how. */
#pragma once

#include "import/element.h"
#include "recipe/recipe.h"

/* The input as rowstack names it, which the caller frees; NULL if it is not a file that rowstack reads the same way. */
char *file_tool_input(const Element *configuration);
/* Adds its read options to the recipe under `scope`, and warns of what is not carried over. */
void file_tool_add_options(const Element *configuration, const char *input, const char *scope, Recipe *recipe,
                           Problems *warnings);
bool file_tool_has_header(const Element *configuration);
