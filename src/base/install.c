#include "base/install.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

char *install_program_path(void)
{
    char *path = g_file_read_link("/proc/self/exe", NULL);
    return path ? path : g_find_program_in_path("rowstack");
}

bool install_in_build_folder(void)
{
    g_autofree char *program = install_program_path();
    g_autofree char *built = realpath(BUILD_DIR "/", NULL);
    g_autofree char *folder = program ? g_path_get_dirname(program) : NULL;
    return built && g_strcmp0(folder, built) == 0;
}

char *install_data_path(const char *name)
{
    return g_build_filename(install_in_build_folder() ? SOURCE_DIR : PKGDATADIR, "data", name, NULL);
}

bool library_load(const char *file, const char *purpose, const LibrarySymbol *symbols, size_t count, Problems *problems)
{
    void *library = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
    bool loaded = library != NULL;
    for (size_t i = 0; loaded && i < count; i++) {
        void *address = dlsym(library, symbols[i].name);
        memcpy(symbols[i].slot, &address, sizeof address);
        loaded = address != NULL;
    }
    return loaded || problems_fail(problems, NULL, "cannot load %s, which %s needs: %s", file, purpose, dlerror());
}
