/* A file that appears whole or not at all.
 *
 * Open, write to `fd`, then commit; freeing without a commit leaves the old content. It is written beside the real
 * file, through any symlink, and takes over its permissions. A pipe or device is written directly. */
#pragma once

#include "base/buffer.h"
#include "base/problem.h"

typedef struct AtomicFile AtomicFile;

AtomicFile *atomic_file_open(const char *path, Problems *problems);
int atomic_file_fd(const AtomicFile *file);
/* Syncs first if it replaces something. */
bool atomic_file_commit(AtomicFile *file, Problems *problems);
void atomic_file_free(AtomicFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AtomicFile, atomic_file_free)

/* All three steps at once. */
bool atomic_file_put(const char *path, Slice content, Problems *problems);
