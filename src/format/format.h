/* A format is a reader and a writer behind a small table. */
#pragma once

#include "format/reader.h"
#include "format/writer.h"

typedef enum {
    TYPING_NONE,  /* text */
    TYPING_KINDS, /* wants kinds that hold for every row, but spellings as in text */
    TYPING_FULL,  /* also wants each number and date in the standard spelling */
} Typing;

struct Format {
    const char *name;           /* for --format */
    const char *const *endings; /* ends in NULL; the first names new files */
    Typing typing;
    bool in_folders;     /* a folder given as an input gives files with these endings */
    bool laid_out;       /* by people: its empty rows and repeats of the header are skipped */
    bool joins;          /* new rows can follow the bytes of an old file, and it can go to a pipe or be compressed */
    bool short_decimals; /* it holds long decimals less well, so their true digits count, not the declared ones */
    bool is_database;    /* tables keep their own types, and change in a transaction rather than by renaming a file */

    /* The tables that a location with none named stands for, as owned strings; or NULL, with an error.
     * NULL for a format of one table. */
    GPtrArray *(*list_tables)(const Location *location, Problems *problems);
    /* Fills `shape`, which starts all zero, unless `request->known`. What `request` points to outlives the reader. */
    Reader *(*open_reader)(const ReadRequest *request, Shape *shape, Problems *problems);
    /* NULL for a format that is only read, and for a database: see format/database.h. */
    Writer *(*open_writer)(const WriteRequest *request, Problems *problems);
};

extern const Format csv_format, tsv_format, jsonl_format, xlsx_format, parquet_format, sqlite_format, postgres_format,
    view_format;

/* NULL if there is none. */
const Format *format_named(const char *name);
/* By URL or ending, in any letter case, looking past ".gz" and ".zst". NULL if there is none. */
const Format *format_of_path(const char *path, Compression *compression);
