/* A file that appears whole or not at all.
 *
 * Open, write to `fd`, then commit; freeing without a commit leaves the old content. It is written beside the real
 * file, through any symlink, and takes over its permissions. A pipe or device is written directly. */
#pragma once

#include "base/buffer.h"
#include "base/problem.h"
#include "base/progress.h"

typedef struct AtomicFile AtomicFile;

AtomicFile *atomic_file_open(const char *path, Problems *problems);
int atomic_file_fd(const AtomicFile *file);
/* Syncs first if it replaces something. */
bool atomic_file_commit(AtomicFile *file, Problems *problems);
void atomic_file_free(AtomicFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AtomicFile, atomic_file_free)

/* All three steps at once. */
bool atomic_file_put(const char *path, Slice content, Problems *problems);

/* For targets, which are never pipes or devices. */

/* Takes the lock and clears what a killed run left, but makes no draft yet. */
AtomicFile *atomic_file_claim(const char *path, const char *shown, const Progress *progress, Problems *problems);
/* Makes an empty draft, dropping any earlier one. */
bool atomic_file_start(AtomicFile *file, Problems *problems);
/* The file that `fd` writes to until the commit. */
const char *atomic_file_draft(const AtomicFile *file);
/* Does all of the commit but the rename, and closes `fd`. `durable` syncs even a new file. */
bool atomic_file_seal(AtomicFile *file, bool durable, Problems *problems);
