#include "format/csv/scan.h"

#include "base/text.h"
#include "format/csv/kernels.h"

enum {
    SMALLEST_WINDOW = 8 << 10, /* its index stays in the first-level cache */
    LARGEST_WINDOW = 1 << 20,  /* a longer row goes to libcsv, which needs no index */
    ROWS_TO_A_WINDOW = 8,      /* since the unfinished row at its end is scanned twice */
};

const Kernel *const *kernel_list(void)
{
    static const Kernel *const all[] = {
#ifdef __x86_64__
        &avx512_kernel, &avx2_kernel, &sse2_kernel,
#endif
        &portable_kernel, NULL};
    const Kernel *const *first = all;
    while (*first && (*first)->is_supported && !(*first)->is_supported())
        first++;
    return first;
}

void scanner_clear(Scanner *scanner)
{
    g_free(scanner->memory);
}

static Index index_window(Scanner *scanner, uint32_t size)
{
    if (size + INDEX_SLACK > scanner->capacity) {
        scanner->capacity = size + INDEX_SLACK;
        g_free(scanner->memory);
        scanner->memory = g_new(uint32_t, scanner->capacity);
    }
    Index index = {.ends = scanner->memory + 1};
    scanner->kernel->index(scanner->batch->text.data, scanner->at, scanner->at + size, scanner->dialect, &index);
    index.ends[-1] = (scanner->at - 1) << END_FLAG_BITS;
    return index;
}

/* Where the row after the one that ends at `end` starts. */
static inline uint32_t after_row(const Scanner *scanner, const char *text, uint32_t end)
{
    const uint32_t at = end_position(end);
    return at + 1 + (text[at] == '\r' && at + 1 < scanner->end && text[at + 1] == '\n');
}

static size_t field_count(const Scanner *scanner)
{
    return scanner->batch->width + scanner->surplus;
}

/* How many of the first rows have the right number of fields. */
static size_t count_regular_rows(const Scanner *scanner, const Index *index)
{
    const char *text = scanner->batch->text.data, delimiter = scanner->dialect.delimiter;
    const size_t width = field_count(scanner);
    size_t rows = 0;
    // If each line end stands where a row should end, there is none left to stand elsewhere.
    if (index->row_count * width <= index->end_count)
        while (rows < index->row_count && text[end_position(index->ends[(rows + 1) * width - 1])] != delimiter)
            rows++;
    if (rows < index->row_count) {
        size_t field = 0;
        while (field < index->end_count &&
               (text[end_position(index->ends[field])] == delimiter) == ((field + 1) % width != 0))
            field++;
        rows = field / width;
    }
    for (size_t row = 0; scanner->surplus > 0 && row < rows; row++) {
        const uint32_t *last = &index->ends[(row + 1) * width - 1];
        if (end_position(*last) - end_position(*(last - scanner->surplus)) != scanner->surplus)
            return row;
    }
    // A line of spaces is an empty row, not a value.
    for (size_t row = 0; width == 1 && row < rows; row++)
        if (text[row == 0 ? scanner->at : after_row(scanner, text, index->ends[row - 1])] == ' ')
            return row;
    return rows;
}

static void skip_line_feeds(const Scanner *scanner, const Index *index, Cell *cells, size_t count)
{
    const char *text = scanner->batch->text.data;
    const size_t width = field_count(scanner);
    for (size_t i = width; i < count; i += width)
        cells[i] = cell_until(after_row(scanner, text, index->ends[i - 1]), index->ends[i]);
}

static void skip_spaces(const Batch *batch, const Index *index, Cell *cells, size_t count)
{
    for (size_t row = 0; row < count; row += batch->width)
        for (size_t i = row + 1; i < row + batch->width; i++)
            if (!(index->ends[i] & END_QUOTED) && cells[i].size > 0 && batch->text.data[cells[i].start] == ' ')
                cells[i] = (Cell){cells[i].start + 1, cells[i].size - 1};
}

static void number_lines(Scanner *scanner, const Index *index, size_t rows)
{
    const Batch *batch = scanner->batch;
    uint64_t *lines = batch->lines + batch->rows, line = scanner->line;
    const size_t width = index->any_inner_line ? batch->width : 0;
    const Cell *cell = batch_row(batch, batch->rows);
    for (size_t row = 0; row < rows; row++) {
        lines[row] = line++;
        for (const Cell *end = cell + width; cell < end; cell++)
            line += cell->size & CELL_QUOTED ? text_line_count(batch_text(batch, *cell)) : 0;
    }
    scanner->line = line;
}

static void drop_surplus(const Scanner *scanner, Cell *cells, size_t rows)
{
    const size_t width = scanner->batch->width;
    for (size_t row = 1; row < rows; row++)
        memmove(cells + row * width, cells + row * field_count(scanner), width * sizeof(Cell));
}

static void add_rows(Scanner *scanner, const Index *index, size_t rows)
{
    Batch *batch = scanner->batch;
    const size_t count = rows * field_count(scanner);
    batch_reserve_rows(batch, (count + batch->width - 1) / batch->width);
    Cell *cells = batch_row(batch, batch->rows);
    scanner->kernel->measure(index->ends, count, cells);
    if (index->any_cr)
        skip_line_feeds(scanner, index, cells, count);
    if (scanner->dialect.spaced)
        skip_spaces(batch, index, cells, count);
    if (scanner->surplus > 0)
        drop_surplus(scanner, cells, rows);
    number_lines(scanner, index, rows);
    batch->any_quoted |= index->any_needed_quote;
    batch->any_doubled |= index->any_escape;
    batch->is_verbatim &= !index->any_needless_quote;
    batch->rows += (uint32_t)rows;
    scanner->at = after_row(scanner, batch->text.data, index->ends[count - 1]);
}

void scan_regular_rows(Scanner *scanner)
{
    scanner->window = MAX(scanner->window, SMALLEST_WINDOW);
    while (scanner->at < scanner->end) {
        const uint32_t size = MIN(scanner->window, scanner->end - scanner->at);
        const Index index = index_window(scanner, size);
        const size_t rows = count_regular_rows(scanner, &index);
        const bool can_grow = size == scanner->window && size < LARGEST_WINDOW;
        if (rows > 0)
            add_rows(scanner, &index, rows);
        if (index.is_irregular || rows < index.row_count || (rows == 0 && !can_grow))
            return;
        if (rows < ROWS_TO_A_WINDOW && can_grow)
            scanner->window *= 2;
    }
}
