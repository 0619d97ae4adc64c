/* The statements that carry out the write modes.
 *
 * Upsert loads rows into a temporary table and merges from there, so that it needs no unique index and no memory. */
#pragma once

#include "format/database.h"
#include "plan/plan.h"

typedef struct {
    Database *database;
    const Plan *plan;
    const TableColumn *columns; /* per output column */
    WriteMode mode;
    bool exists;
    uint64_t added; /* by upsert, so far */
} TableChange;

/* Drops, creates, empties or widens the table. */
bool table_prepare(TableChange *change, Problems *problems);
/* Around the loading of rows that have just the `included` columns. */
bool table_load_begin(TableChange *change, const bool *included, Problems *problems);
bool table_load_end(TableChange *change, const bool *included, Problems *problems);
/* Ends an upsert: how many different keys its rows had. */
bool table_count_keys(TableChange *change, uint64_t *keys, Problems *problems);
