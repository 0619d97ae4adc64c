#include "base/folder.h"

#include <ftw.h>
#include <stdio.h>

enum { OPEN_FOLDERS = 16 };

TemporaryFolder *temporary_folder_new(Problems *problems)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = g_dir_make_tmp("rowstack-XXXXXX", &error);
    if (!folder)
        problems_fail(problems, NULL, "%s", error->message);
    return folder ? g_canonicalize_filename(folder, NULL) : NULL;
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED, int type G_GNUC_UNUSED,
                        struct FTW *place G_GNUC_UNUSED)
{
    remove(path);
    return 0;
}

void temporary_folder_free(TemporaryFolder *folder)
{
    if (folder)
        nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    g_free(folder);
}

bool temporary_folder_put(const TemporaryFolder *folder, const char *name, const char *text, Problems *problems)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    g_autoptr(GError) error = NULL;
    g_mkdir_with_parents(parent, 0700);
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, &error) ||
           problems_fail(problems, NULL, "%s", error->message);
}
