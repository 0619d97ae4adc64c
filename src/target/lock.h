/* Makes runs on one target take turns. The lock is a hidden file; one that a killed run left holds nobody up. */
#pragma once

#include "base/problem.h"
#include "base/progress.h"

typedef struct Lock Lock;

/* Waits a few seconds for another run to finish, then refuses, naming `shown`. */
Lock *lock_take(const char *lock_path, const char *shown, const Progress *progress, Problems *problems);
/* The lock of a file, which need not exist. `path` is past any symlink. */
Lock *lock_take_beside(const char *path, const char *shown, const Progress *progress, Problems *problems);
/* Also removes the lock's file. Takes NULL. */
void lock_release(Lock *lock);
