/* Turns a Union tool of an Alteryx workflow (.yxmd) into a recipe. */
#pragma once

#include "base/buffer.h"
#include "base/problem.h"

/* The recipe as YAML, which the caller frees. `tool` is a Union tool's ID, or NULL for the only one.
 * What could not be carried over is a warning, and a comment at the top. Reads no file: `shown` is for messages. */
char *alteryx_import(Slice workflow, const char *shown, const char *tool, Problems *problems);
