/* The write modes for files, once for all formats. */
#pragma once

#include "target/target_kind.h"

/* The writer into an empty file, which will hold all that the mode keeps of the old one and the new rows.
 * On append to a folder it holds only the new rows. `path` is NULL for a pipe or device. */
Writer *file_writer_open(Target *target, const Plan *plan, int fd, const char *path, Problems *problems);
