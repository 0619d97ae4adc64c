#include "tui/model/listing.h"

#include "base/text.h"
#include "format/database.h"
#include "tui/model/task.h"

#include <sys/stat.h>

struct Lister {
    Task task;
    Listing *listing;
    char *place;
    GArray *entries;
    Problems *problems;
};

size_t place_size(const char *path)
{
    const char *tables = g_strrstr(path, "::"), *slash = strrchr(path, '/');
    if (tables && !strchr(tables, ']')) // The address of an IPv6 host has two colons too.
        return (size_t)(tables - path) + 2;
    return slash && !path_is_url(path) ? (size_t)(slash - path) + 1 : 0;
}

char *path_expanded(const char *path)
{
    return g_str_has_prefix(path, "~/") ? g_strconcat(g_get_home_dir(), path + 1, NULL) : g_strdup(path);
}

static Entry file_entry(const char *name, const struct stat *status)
{
    Compression compression;
    const Format *format = format_of_path(name, &compression);
    if (S_ISDIR(status->st_mode))
        return (Entry){g_strconcat(name, "/", NULL), ENTRY_FOLDER, false, g_strdup("")};
    if (format == &view_format)
        return (Entry){g_strdup(name), ENTRY_VIEW, false, g_strdup("view")};
    const EntryKind kind = !format               ? ENTRY_OTHER
                           : format->is_database ? ENTRY_DATABASE
                           : format->list_tables ? ENTRY_WORKBOOK
                                                 : ENTRY_TABLE;
    const bool is_hidden = *name == '.' || g_str_has_prefix(name, "~$");
    return (Entry){g_strdup(name), kind, format && format->in_folders && !is_hidden,
                   g_format_size((guint64)status->st_size)};
}

static void list_folder(Lister *lister)
{
    g_autofree char *folder = path_expanded(*lister->place ? lister->place : ".");
    g_autoptr(GDir) directory = g_dir_open(folder, 0, NULL);
    if (!directory)
        problems_fail_errno(lister->problems, folder, "list it");
    for (const char *name; directory && !lister->task.progress.cancelled && (name = g_dir_read_name(directory));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        struct stat status;
        if (stat(path, &status) == 0 && (S_ISDIR(status.st_mode) || S_ISREG(status.st_mode))) {
            const Entry entry = file_entry(name, &status);
            g_array_append_val(lister->entries, entry);
        }
    }
}

static int compare_entries(gconstpointer a, gconstpointer b)
{
    const Entry *left = a, *right = b;
    const int folders = (right->kind == ENTRY_FOLDER) - (left->kind == ENTRY_FOLDER);
    const int others = (left->kind == ENTRY_OTHER) - (right->kind == ENTRY_OTHER);
    return folders ? folders : others ? others : text_compare_natural(left->name, right->name);
}

static void list_tables(Lister *lister)
{
    g_autofree char *typed = g_strndup(lister->place, strlen(lister->place) - 2);
    g_autofree char *path = path_expanded(typed);
    g_autoptr(Location) location = location_new(path, typed);
    const Format *format = location->format;
    g_autoptr(GPtrArray) names = format->is_database   ? database_ops(format)->list(location, true, lister->problems)
                                 : format->list_tables ? format->list_tables(location, lister->problems)
                                                       : NULL;
    for (guint i = 0; names && i < names->len; i++) {
        const Entry entry = {g_strdup(names->pdata[i]), ENTRY_TABLE, false,
                             g_strdup(format->is_database ? "table" : "sheet")};
        g_array_append_val(lister->entries, entry);
    }
}

static void run(Task *task)
{
    Lister *lister = (Lister *)task;
    if (g_str_has_suffix(lister->place, "::")) {
        list_tables(lister);
    } else {
        list_folder(lister);
        g_array_sort(lister->entries, compare_entries);
    }
}

static void done(Task *task)
{
    const Lister *lister = (Lister *)task;
    const Problem *error = problems_error(lister->problems);
    lister->listing->entries = g_array_ref(lister->entries);
    lister->listing->error = error ? problem_describe(error) : NULL;
    lister->listing->lister = NULL;
}

static void lister_free(Task *task)
{
    Lister *lister = (Lister *)task;
    g_free(lister->place);
    g_array_unref(lister->entries);
    problems_free(lister->problems);
    g_free(lister);
}

static void clear_entry(gpointer data)
{
    Entry *entry = data;
    g_free(entry->name);
    g_free(entry->note);
}

void listing_request(Listing *listing, const char *place)
{
    static const TaskOps ops = {run, done, lister_free};
    if (g_strcmp0(listing->place, place) == 0)
        return;
    listing_release(listing);
    Lister *lister = g_new(Lister, 1);
    *lister = (Lister){.listing = listing, g_strdup(place), g_array_new(false, false, sizeof(Entry)), problems_new()};
    g_array_set_clear_func(lister->entries, clear_entry);
    *listing = (Listing){g_strdup(place), .lister = lister};
    task_start(&lister->task, &ops);
}

void listing_release(Listing *listing)
{
    task_abandon((Task *)listing->lister);
    g_free(listing->place);
    g_clear_pointer(&listing->entries, g_array_unref);
    g_free(listing->error);
    *listing = (Listing){0};
}
