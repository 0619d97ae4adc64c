/* A window on a result or an input of any length: the rows around a cursor, fetched in the background as it moves. */
#pragma once

#include "tui/model/seeker.h"

typedef struct Load Load;

typedef enum { FETCH_NOTHING, FETCH_FROM, FETCH_END, FETCH_LATER, FETCH_EARLIER } Fetch;

/* All zero has no rows. It must stay where it is until it is released. */
typedef struct {
    Sheet sheet;        /* the old rows, until the new ones are there */
    size_t cursor, top; /* among them; the drawer's to move */
    bool has_start, has_end;

    Plan *plan;
    Extent extent;
    Seeker *seeker; /* NULL while the load has it */
    Load *load;     /* or NULL */
    Fetch jump;     /* asked for, and not yet there */
    Place goal;
    size_t lead; /* rows to show above the cursor once they are there */
} Tape;

/* Starts at the first row or, if it shows rows already, where the cursor is. */
void tape_open(Tape *tape, Plan *plan, Extent extent);
void tape_release(Tape *tape);

/* To the first row at or after a line of an input. */
void tape_go_to(Tape *tape, size_t input, uint64_t line);
void tape_go_to_end(Tape *tape);
/* Fetches rows that the cursor is near; call it after every move. */
void tape_update(Tape *tape);
/* The row under the cursor, or NULL. */
const Row *tape_row(const Tape *tape);
