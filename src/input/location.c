#include "format/format.h"
#include "input/spool.h"

#include <unistd.h>

bool path_is_url(const char *path)
{
    return g_str_has_prefix(path, "postgresql://") || g_str_has_prefix(path, "postgres://");
}

char *path_without_password(const char *path)
{
    // Not a URL parser: a password must go even from a URL that is malformed.
    static const char *const secrets[][2] = {
        {"([?&])(ssl)?password=((?!::)[^&])*&?", "\\1"},
        {"[?&](::|$)", "\\1"},
        {"^([a-z0-9+]+://[^:/@]*):(?![0-9]*/[^@]*[?:]).*@", "\\1@"},
    };
    char *shown = g_strdup(path);
    if (!strstr(path, "://"))
        return shown;
    for (size_t i = 0; i < G_N_ELEMENTS(secrets); i++) {
        g_autoptr(GRegex) secret = g_regex_new(secrets[i][0], G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
        g_autofree char *before = shown;
        shown = g_regex_replace(secret, before, -1, 0, secrets[i][1], 0, NULL);
    }
    return shown;
}

FileStamp stamp_of(const struct stat *status)
{
    if (!S_ISREG(status->st_mode))
        return (FileStamp){0};
    return (FileStamp){status->st_dev, status->st_ino, (uint64_t)status->st_size,
                       status->st_mtim.tv_sec * INT64_C(1000000000) + status->st_mtim.tv_nsec};
}

static bool stamp(Location *location)
{
    struct stat status;
    const bool is_standard_input = strcmp(location->path, "-") == 0;
    if (is_standard_input ? fstat(STDIN_FILENO, &status) != 0 : stat(location->path, &status) != 0)
        return false;
    location->stamp = stamp_of(&status);
    location->is_folder = S_ISDIR(status.st_mode);
    if (is_standard_input || (!S_ISREG(status.st_mode) && !location->is_folder))
        location->spool = spool_new(location->path);
    return true;
}

size_t path_size_without_table(const char *argument)
{
    // Past the brackets of an IPv6 host.
    const char *host_end = path_is_url(argument) ? strchr(argument + strlen("postgresql://"), '/') : NULL;
    const char *mark = strstr(host_end ? host_end : argument, "::");
    return mark ? (size_t)(mark - argument) : strlen(argument);
}

Location *location_new(const char *path, const char *typed)
{
    Location *location = g_atomic_rc_box_new0(Location);
    location->path = g_strdup(path);
    location->shown = path_without_password(typed);
    location->exists = !path_is_url(path) && stamp(location);
    const size_t path_size = path_size_without_table(path);
    if (!location->exists && path[path_size]) {
        location->table = g_strdup(path + path_size + strlen("::"));
        location->path[path_size] = '\0';
        location->exists = !path_is_url(path) && stamp(location);
    }
    location->format = format_of_path(location->path, &location->compression);
    if (!location->format)
        location->format = &csv_format;
    return location;
}

Location *location_with_table(const Location *container, const char *table)
{
    Location *location = g_atomic_rc_box_new(Location);
    *location = *container;
    location->path = g_strdup(container->path);
    location->table = g_strdup(table);
    location->shown = g_strconcat(container->shown, "::", table, NULL);
    location->spool = container->spool ? spool_ref(container->spool) : NULL;
    return location;
}

Location *location_ref(Location *location)
{
    return g_atomic_rc_box_acquire(location);
}

static void location_clear(gpointer data)
{
    Location *location = data;
    g_free(location->path);
    g_free(location->table);
    g_free(location->shown);
    spool_unref(location->spool);
}

void location_unref(Location *location)
{
    if (location)
        g_atomic_rc_box_release_full(location, location_clear);
}
