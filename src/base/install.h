/* Finds what is installed with the program, and loads libraries that are too slow to link at start-up. */
#pragma once

#include "base/problem.h"

/* Returned paths are the caller's to free. */

/* The running program's absolute path. */
char *install_program_path(void);
/* A file or folder of data/, such as "lessons": the installed one, or the source tree's when run from the build folder.
 */
char *install_data_path(const char *name);
/* Whether the program runs from the folder that it was built in. */
bool install_in_build_folder(void);

typedef struct {
    const char *name;
    void *slot; /* the address of a function pointer */
} LibrarySymbol;

/* Opens a shared library for good (RTLD_LOCAL) and fills in the slots. `purpose` completes "cannot load X, which ...
 * needs". */
bool library_load(const char *file, const char *purpose, const LibrarySymbol *symbols, size_t count,
                  Problems *problems);
