/* Where one table lives, as an input or as a target. Shared by count, and unchanged once it is shared. */
#pragma once

#include "base/problem.h"

#include <sys/stat.h>

typedef struct Format Format;
typedef struct Spool Spool;

typedef enum { COMPRESSION_NONE, COMPRESSION_GZIP, COMPRESSION_ZSTD } Compression;

/* Tells whether a file is the same one, with the same content. All zero for what is not a file. */
typedef struct {
    dev_t device;
    ino_t inode;
    uint64_t size;
    int64_t modified_ns;
} FileStamp;

typedef struct {
    char *path;  /* to open: a file, "-" or a connection URL. It may hold a password, so never show it. */
    char *table; /* what followed "::", or NULL */
    char *shown; /* path and table as typed, less any password: for messages, labels and --for */
    const Format *format;
    Compression compression;
    bool exists; /* something is at the path; false for a URL */
    bool is_folder;
    FileStamp stamp;
    Spool *spool; /* set for pipes, which are read through it */
} Location;

/* Splits off "::table" and takes format and compression from the ending; any other ending is delimited text.
 * `path` is the argument as seen from the working folder, and `typed` is how the user wrote it. Stamps it if it exists.
 */
Location *location_new(const char *path, const char *typed);
/* One table of a workbook or database. */
Location *location_with_table(const Location *container, const char *table);
Location *location_ref(Location *location);
void location_unref(Location *location);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Location, location_unref)

bool path_is_url(const char *path);
/* Where "::table" starts, or the argument's size. */
size_t path_size_without_table(const char *argument);
/* The argument less the password, if it is a URL that holds one. The caller frees it. */
char *path_without_password(const char *path);

FileStamp stamp_of(const struct stat *status);

static inline bool stamp_same_file(FileStamp a, FileStamp b)
{
    return a.inode != 0 && a.inode == b.inode && a.device == b.device;
}

static inline bool stamp_equal(FileStamp a, FileStamp b)
{
    return a.inode == b.inode && a.device == b.device && a.size == b.size && a.modified_ns == b.modified_ns;
}
