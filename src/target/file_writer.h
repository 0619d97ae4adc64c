/* The write modes for files, once for all formats. */
#pragma once

#include "target/target_kind.h"

/* Refuses if the mode would write an existing file again, and lose something of it by that. */
bool file_check_rewrite(const Location *file, WriteMode mode, Problems *problems);

/* The writer into an empty file, which will hold all that the mode keeps of the old one and the new rows.
 * On append to a folder it holds only the new rows. `path` is NULL for a pipe or device. */
Writer *file_writer_open(Target *target, const Plan *plan, int fd, const char *path, Problems *problems);
