/* A private temporary folder that goes, with all that is in it, when it is freed. */
#pragma once

#include "base/problem.h"

/* The folder's absolute path. */
typedef char TemporaryFolder;

TemporaryFolder *temporary_folder_new(Problems *problems);
void temporary_folder_free(TemporaryFolder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TemporaryFolder, temporary_folder_free)

/* Writes a file in it, and makes any folders that `name` has. */
bool temporary_folder_put(const TemporaryFolder *folder, const char *name, const char *text, Problems *problems);
