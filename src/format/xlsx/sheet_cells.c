#include "format/xlsx/sheet_cells.h"

#include "base/limits.h"
#include "base/text.h"
#include "format/xlsx/cell_text.h"

/* Excel allows a cell 32,767 characters, and with those the rows of a block stay far below this. */
enum { MOST_BLOCK_TEXT = 1 << 30 };

enum { DEPTH_ROW = 2, DEPTH_CELL, DEPTH_VALUE };

typedef enum { STORED_NUMBER, STORED_SHARED, STORED_BOOLEAN, STORED_TEXT } Stored;

typedef struct {
    Xml xml;
    const Workbook *workbook;
    SheetCells *cells;
    Batch *store;
    uint32_t row, column;  /* both counted from 1 */
    uint64_t string_count; /* that the cells so far need */

    /* Of the open cell. */
    Stored stored;
    uint32_t style;
    bool has_formula, has_result, is_inline;
    CellText value;
} RowsXml;

void sheet_cells_release(SheetCells *cells)
{
    g_free(cells->cells);
}

static void open_row(RowsXml *self, const char **attributes)
{
    const char *given = xml_attribute(attributes, "r");
    uint32_t row = self->row + 1;
    if (given ? !xml_parse_count(slice_of(given), SHEET_ROWS, &row) : row > SHEET_ROWS)
        xml_refuse(&self->xml, "a row's number is not within a sheet's limit of %s", text_count(SHEET_ROWS).text);
    else if (row <= self->row)
        xml_refuse(&self->xml, "row %u comes after row %u", row, self->row);
    self->row = row;
    self->column = 0;
}

static Stored stored_as(const char *type)
{
    if (type[0] == '\0' || type[1] != '\0')
        return type[0] ? STORED_TEXT : STORED_NUMBER;
    return *type == 's' ? STORED_SHARED : *type == 'n' ? STORED_NUMBER : *type == 'b' ? STORED_BOOLEAN : STORED_TEXT;
}

static void open_cell(RowsXml *self, const char **attributes)
{
    uint32_t column = self->column + 1;
    self->stored = STORED_NUMBER;
    self->style = 0;
    self->has_formula = self->has_result = self->is_inline = false;
    self->value.text.size = 0;
    for (; *attributes; attributes += 2) {
        if (xml_is(attributes[0], "r"))
            column = reference_column(attributes[1]);
        else if (xml_is(attributes[0], "t"))
            self->stored = stored_as(attributes[1]);
        else if (xml_is(attributes[0], "s"))
            xml_parse_count(slice_of(attributes[1]), UINT32_MAX, &self->style);
    }
    if (column <= self->column || column > SHEET_COLUMNS)
        xml_refuse(&self->xml, "a cell of row %u is out of order, or past a sheet's limit of %s columns", self->row,
                   text_count(SHEET_COLUMNS).text);
    self->column = column;
}

static void open_value(RowsXml *self, const char *name)
{
    if (xml_is(name, "v") && !self->is_inline) {
        self->has_result = self->stored == STORED_TEXT;
        self->value.text.size = 0;
        self->xml.capture = &self->value.text;
    } else if (xml_is(name, "is")) {
        self->is_inline = self->has_result = true;
        self->stored = STORED_TEXT;
        self->value.text.size = 0;
    } else if (xml_is(name, "f")) {
        self->has_formula = true;
    }
}

static void on_open(Xml *xml, const char *name, const char **attributes)
{
    RowsXml *self = (RowsXml *)xml;
    if (xml->depth == DEPTH_VALUE)
        open_value(self, name);
    else if (xml->depth == DEPTH_CELL && xml_is(name, "c"))
        open_cell(self, attributes);
    else if (xml->depth == DEPTH_ROW && xml_is(name, "row"))
        open_row(self, attributes);
    else if (xml->depth > DEPTH_VALUE && self->is_inline)
        cell_text_open(&self->value, xml, name);
    else if (xml->depth == DEPTH_ROW || (xml->depth == DEPTH_CELL && !xml_is(name, "extLst")))
        xml_refuse(xml, "'%s' stands among the rows and cells", name);
}

/* False if the value is not what its type says. */
static bool convert(RowsXml *self, Slice value, SheetCell *cell)
{
    const GArray *styles = self->workbook->styles;
    Buffer *out = &self->store->text;
    switch (self->stored) {
    case STORED_SHARED:
        if (!xml_parse_count(value, UINT32_MAX - 1, &cell->string))
            return false;
        cell->string++;
        self->string_count = MAX(self->string_count, cell->string);
        return true;
    case STORED_BOOLEAN:
        buffer_append(out, slice_of(strchr("1tT", value.data[0]) ? "true" : "false"));
        return strchr("1tT0fF", value.data[0]) != NULL;
    case STORED_NUMBER:
        return number_style_write(self->style < styles->len ? g_array_index(styles, NumberStyle, self->style)
                                                            : (NumberStyle){0},
                                  self->workbook->counts_from_1904, value, out);
    default:
        buffer_append(out, value);
        return true;
    }
}

static void close_cell(RowsXml *self)
{
    SheetCells *cells = self->cells;
    Buffer *text = &self->value.text;
    if (self->has_formula && !cells->formula_row)
        cells->formula_row = self->row;
    if (self->has_formula && !self->has_result && text->size == 0 && !cells->uncalculated_row)
        cells->uncalculated_row = self->row;
    if (text->size == 0)
        return;
    if (self->stored == STORED_TEXT && !self->is_inline)
        cell_text_unescape(text, 0);
    *buffer_reserve(text, 1) = '\0';

    SheetCell cell = {self->row, self->column - 1, .is_text = self->is_inline || self->stored == STORED_SHARED};
    const size_t start = self->store->text.size;
    if (!convert(self, buffer_slice(text), &cell)) {
        g_autofree char *excerpt = text_excerpt(buffer_slice(text));
        xml_refuse(&self->xml, "'%s' in row %u does not fit the type of its cell", excerpt, self->row);
        return;
    }
    if (!cell.string)
        cell.cell = batch_cell_since(self->store, start);
    if (cells->count == cells->capacity) {
        cells->capacity = 2 * cells->capacity + 1024;
        cells->cells = g_renew(SheetCell, cells->cells, cells->capacity);
    }
    cells->cells[cells->count++] = cell;
}

static void on_close(Xml *xml, const char *name)
{
    RowsXml *self = (RowsXml *)xml;
    if (xml->depth == DEPTH_VALUE)
        xml->capture = NULL;
    else if (xml->depth == DEPTH_CELL && xml_is(name, "c"))
        close_cell(self);
    else if (xml->depth > DEPTH_VALUE && self->is_inline)
        cell_text_close(&self->value, xml, name);
}

/* Fills in the shared strings of the cells from `first` on, and drops those that turn out to be empty. */
static bool copy_strings(RowsXml *self, size_t first)
{
    SheetCells *cells = self->cells;
    const Buffer *text = &self->store->text;
    size_t kept = first, row_size = 0;
    for (size_t i = first; i < cells->count; i++) {
        SheetCell cell = cells->cells[i];
        if (cell.string) {
            const size_t start = text->size;
            if (!shared_strings_get(self->workbook->strings, cell.string - 1, &self->store->text, self->xml.problems))
                return false;
            if (text->size == start)
                continue;
            cell.cell = batch_cell_since(self->store, start);
        }
        row_size = cell_size(cell.cell) + (kept > first && cells->cells[kept - 1].row == cell.row ? row_size : 0);
        if (row_size > LIMIT_ROW_BYTES || text->size > MOST_BLOCK_TEXT) {
            xml_refuse_size(&self->xml);
            return false;
        }
        cells->cells[kept++] = cell;
    }
    cells->count = kept;
    return true;
}

bool sheet_cells_parse(const SheetSource *source, SheetBlock block, SheetCells *cells, Batch *store, Problems *problems)
{
    RowsXml self = {{on_open, on_close, source->shown, source->sheet->part, problems},
                    source->workbook,
                    cells,
                    store,
                    .row = block.first_row - 1};
    const size_t first = cells->count;
    bool parsed = xml_feed(&self.xml, slice_of("<sheetData>"), false) && xml_feed(&self.xml, block.xml, false) &&
                  xml_feed(&self.xml, slice_of("</sheetData>"), true);
    if (parsed) {
        parsed = shared_strings_hold(source->workbook->strings, self.string_count, source->progress, problems) &&
                 copy_strings(&self, first);
        shared_strings_release(source->workbook->strings);
    }
    cells->last_row = self.row;
    xml_release(&self.xml);
    buffer_release(&self.value.text);
    return parsed;
}

ReadStatus sheet_cells_read(const SheetSource *source, SheetBlocks *blocks, size_t size, SheetCells *cells,
                            Batch *store, Problems *problems)
{
    if (progress_cancelled(source->progress)) {
        problems_cancel(problems);
        return READ_FAILED;
    }
    SheetBlock block;
    const ReadStatus status = sheet_blocks_take(blocks, size, SIZE_MAX, &block, problems);
    return status != READ_BATCH || sheet_cells_parse(source, block, cells, store, problems) ? status : READ_FAILED;
}
