/* What reading and writing the history share. */
#pragma once

#include "job/history.h"
#include "job/store.h"

extern const Schema history_schema;

#define TALLY_COLUMNS "read, written, duplicates, filtered, rejected, empty"
#define TALLY_PARAMETERS(tally)                                                                                        \
    NUMBER((tally).read), NUMBER((tally).written), NUMBER((tally).duplicates), NUMBER((tally).filtered),               \
        NUMBER((tally).rejected), NUMBER((tally).empty)

typedef struct {
    char text[32];
} LockName;

/* The lock that a run's process holds for as long as it lives. */
LockName history_lock_name(JobId id);
