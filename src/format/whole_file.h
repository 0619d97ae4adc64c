/* An input as a file that can be read in any order, for formats whose index is at the end. */
#pragma once

#include "base/progress.h"
#include "input/location.h"

/* Drains a pipe and unpacks a compressed file. Returns a descriptor for the caller to close, or -1 with an error. */
int whole_file_open(const Location *location, const Progress *progress, Problems *problems);

typedef struct {
    char text[24];
} FdPath;

/* A name for an open file that no library can take for a pattern, a URL or a sign of its format. */
FdPath fd_path(int fd);

/* Whether it is a file of no bytes, which stands for a table with no columns. */
bool location_is_empty(const Location *location);
