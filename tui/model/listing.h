/* What a folder, workbook or database holds, read in the background, for the file picker. */
#pragma once

#include "base/problem.h"

/* In the order in which they are listed. */
typedef enum {
    ENTRY_FOLDER,
    ENTRY_TABLE,    /* a file of one table, a sheet or a database's table */
    ENTRY_WORKBOOK, /* it stands for all its sheets, and can be looked into */
    ENTRY_DATABASE, /* it must be looked into */
    ENTRY_VIEW,     /* a recipe */
    ENTRY_OTHER,    /* of no known ending; it would be read as delimited text */
} EntryKind;

typedef struct {
    char *name;
    EntryKind kind;
    bool is_in_folder_stack; /* opening its folder would give it */
    char *note;              /* "12.3 kB" */
} Entry;

typedef struct Lister Lister;

/* All zero has listed nothing. */
typedef struct {
    char *place;     /* "", "sales/" or "book.xlsx::" */
    GArray *entries; /* of Entry; NULL until they are there */
    char *error;     /* or NULL */
    Lister *lister;
} Listing;

/* Does nothing if that is the place that it has. */
void listing_request(Listing *listing, const char *place);
void listing_release(Listing *listing);

/* How much of a typed path is the place: up to its last "::" or slash. */
size_t place_size(const char *path);
/* With a leading ~ as the home folder. The caller frees it. */
char *path_expanded(const char *path);
