/* Starting the processes that jobs need. */
#pragma once

#include "base/buffer.h"
#include "base/problem.h"

/* A nameless file in memory that holds `bytes`, to be read from its start; or -1. The caller closes it. */
int child_input(Slice bytes, Problems *problems);
/* Starts `command` in `folder`, cut loose from this process and its terminal. It gets `fds` (of int) as descriptors
 * CHILD_FIRST_FD and up, and nothing else. */
bool child_detach(const char *const *command, const char *folder, char **environment, const GArray *fds,
                  Problems *problems);

enum { CHILD_FIRST_FD = 3 };
