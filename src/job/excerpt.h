/* The lines of a file that a message points to. */
#pragma once

#include "base/problem.h"
#include "base/progress.h"

/* Lines `first` to `last` as the file is now, or as many of them as it has, each printable and cut to a screenful.
 * The caller frees them with g_strfreev. NULL on failure. */
char **excerpt_read(const char *file, uint64_t first, uint64_t last, const Progress *progress, Problems *problems);
