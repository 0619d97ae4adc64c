/* Parses a block of a sheet into the cells that hold a value. */
#pragma once

#include "format/xlsx/sheet_blocks.h"

typedef struct {
    uint32_t row;    /* counted from 1 */
    uint32_t column; /* from 0 */
    uint32_t string; /* its shared string, counted from 1; or 0 */
    Cell cell;
    bool is_text; /* as it is stored, whatever it looks like */
} SheetCell;

/* In the order of rows, then columns. All zero is empty. */
typedef struct {
    SheetCell *cells;
    size_t count, capacity;
    uint32_t last_row;         /* of the block, with or without values */
    uint32_t formula_row;      /* the first with a formula, or 0 */
    uint32_t uncalculated_row; /* the first with a formula whose result the file lacks, or 0 */
} SheetCells;

void sheet_cells_release(SheetCells *cells);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SheetCells, sheet_cells_release)

typedef struct {
    Workbook *workbook;
    const Sheet *sheet;
    const char *shown;
    const Progress *progress;
} SheetSource;

/* Adds to `cells`, whose text goes into `store`. The block must not lie in it. Many threads at once. */
bool sheet_cells_parse(const SheetSource *source, SheetBlock block, SheetCells *cells, Batch *store,
                       Problems *problems);
/* Takes the next block, of about `size` bytes, and parses it. */
ReadStatus sheet_cells_read(const SheetSource *source, SheetBlocks *blocks, size_t size, SheetCells *cells,
                            Batch *store, Problems *problems);
