/* generate SHAPE FOLDER FILES ROWS COLUMNS: the benchmark's tables, the same on every machine.
 * ROWS is per file, and only the shape "numeric" looks at COLUMNS. */
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef enum {
    SHAPE_SAME,    /* orders, under one header */
    SHAPE_DRIFT,   /* reordered, and each third file lacks "channel" and another third "note" */
    SHAPE_QUOTED,  /* like drift, with every field quoted and CRLF */
    SHAPE_REPEATS, /* a third of the rows occur earlier */
    SHAPE_DATES,   /* files take turns at 2025-03-04, 04/03/2025 and 03/04/2025 */
    SHAPE_RENAMED, /* each file has names of its own */
    SHAPE_STRAY,   /* a quote inside an unquoted field every 10,000 rows */
    SHAPE_NUMERIC, /* short numbers, the columns shuffled */
} Shape;

static const char *const shape_names[] = {"same", "drift", "quoted", "repeats", "dates", "renamed", "stray", "numeric"};

typedef enum { ID, PLACED, STORE, CUSTOMER, PRODUCT, UNITS, AMOUNT, ZIP, STATUS, CHANNEL, NOTE, FIELD_COUNT } Field;

static const char *const field_names[FIELD_COUNT] = {"id",     "placed", "store",  "customer", "product", "units",
                                                     "amount", "zip",    "status", "channel",  "note"};

typedef struct {
    Shape shape;
    unsigned file;
    unsigned *order; /* of fields, or of numeric columns */
    unsigned width;
    GString *text;
} Table;

/* A hash, so that any row can be made again from its number. */
static uint32_t draw(uint64_t row, uint64_t field)
{
    uint64_t bits = (row * 65599 + field + 1) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 31)) * UINT64_C(0xd6e8feb86659fd93);
    return (uint32_t)(bits >> 32);
}

#define PICK(choices, bits) (choices)[(bits) % G_N_ELEMENTS(choices)]

static void put_number(GString *text, uint64_t number, int least_digits)
{
    char digits[20];
    int count = 0;
    for (; number > 0 || count < least_digits; number /= 10)
        digits[count++] = (char)('0' + number % 10);
    while (count > 0)
        g_string_append_c(text, digits[--count]);
}

static void put_date(const Table *table, uint32_t bits)
{
    const unsigned day = bits % 28 + 1, month = bits / 28 % 12 + 1, year = 2025;
    const unsigned spelling = table->shape == SHAPE_DATES ? table->file % 3 : 0;
    const unsigned parts[][3] = {{year, month, day}, {day, month, year}, {month, day, year}};
    for (size_t i = 0; i < 3; i++) {
        if (i > 0)
            g_string_append_c(table->text, spelling ? '/' : '-');
        put_number(table->text, parts[spelling][i], 2);
    }
}

static void put_product(const Table *table, uint64_t row, uint32_t bits)
{
    static const char *const finishes[] = {"steel", "brass", "oak", "galvanised", "matt black", "crème"};
    static const char *const things[] = {"hinge", "door handle", "shelf bracket", "wood screw", "curtain rail", "hook"};
    if (table->shape == SHAPE_STRAY && row % 10000 == 5000) {
        g_string_append(table->text, "5\" pipe");
        return;
    }
    const bool has_comma = bits % 20 == 0, needs_quotes = has_comma && table->shape != SHAPE_QUOTED;
    g_string_append(table->text, needs_quotes ? "\"" : "");
    g_string_append(table->text, PICK(finishes, bits >> 8));
    g_string_append(table->text, has_comma ? ", " : " ");
    g_string_append(table->text, PICK(things, bits >> 16));
    g_string_append(table->text, needs_quotes ? "\"" : "");
}

static void put_field(const Table *table, uint64_t row, Field field)
{
    static const char *const statuses[] = {"paid", "open", "refunded", "shipped"};
    static const char *const channels[] = {"web", "store", "phone"};
    static const char *const notes[] = {"leave at the side door", "gift wrap", "call before delivery", "fragile", ""};
    GString *text = table->text;
    const uint32_t bits = draw(row, field);
    switch (field) {
    case ID:
        put_number(text, 1000000 + row, 1);
        break;
    case PLACED:
        put_date(table, bits);
        break;
    case STORE:
    case UNITS:
        put_number(text, bits % (field == STORE ? 500 : 40) + 1, 1);
        break;
    case CUSTOMER:
    case ZIP:
        g_string_append(text, field == CUSTOMER ? "C" : "");
        put_number(text, bits % 100000, 5);
        break;
    case PRODUCT:
        put_product(table, row, bits);
        break;
    case AMOUNT:
        put_number(text, bits / 100 % 2000, 1);
        g_string_append_c(text, '.');
        put_number(text, bits % 100, 2);
        break;
    case NOTE:
        // Tools differ on whether a quoted empty field is null, so that shape has none.
        g_string_append(text, table->shape == SHAPE_QUOTED ? notes[bits % 4] : PICK(notes, bits));
        break;
    default:
        g_string_append(text, field == STATUS ? PICK(statuses, bits) : PICK(channels, bits));
    }
}

static void put_name(const Table *table, unsigned column)
{
    if (table->shape == SHAPE_NUMERIC)
        g_string_append_printf(table->text, "m%u", column);
    else if (table->shape == SHAPE_RENAMED && table->file > 0)
        g_string_append_printf(table->text, "%s_%u", field_names[column], table->file);
    else
        g_string_append(table->text, field_names[column]);
}

#define HEADER UINT64_MAX

static void put_row(const Table *table, uint64_t row)
{
    const bool is_quoted = table->shape == SHAPE_QUOTED;
    for (unsigned i = 0; i < table->width; i++) {
        if (i > 0)
            g_string_append_c(table->text, ',');
        if (is_quoted)
            g_string_append_c(table->text, '"');
        if (row == HEADER)
            put_name(table, table->order[i]);
        else if (table->shape == SHAPE_NUMERIC)
            put_number(table->text, draw(row, table->order[i]) % 1000, 1);
        else
            put_field(table, row, table->order[i]);
        if (is_quoted)
            g_string_append_c(table->text, '"');
    }
    g_string_append(table->text, is_quoted ? "\r\n" : "\n");
}

static void choose_columns(Table *table, unsigned count)
{
    const bool drifts = table->shape == SHAPE_DRIFT || table->shape == SHAPE_QUOTED;
    for (unsigned column = 0; column < count; column++)
        if (!drifts || !((column == CHANNEL && table->file % 3 == 1) || (column == NOTE && table->file % 3 == 2)))
            table->order[table->width++] = column;
    // Six orders, as even 1,500 files come from a few sources.
    const unsigned source = table->file % 6;
    for (unsigned i = table->width; (drifts || table->shape == SHAPE_NUMERIC) && source > 0 && i > 1; i--) {
        const unsigned other = draw(source, i) % i, moved = table->order[other];
        table->order[other] = table->order[i - 1];
        table->order[i - 1] = moved;
    }
}

static bool write_table(Shape shape, const char *folder, unsigned file, uint64_t rows, unsigned columns)
{
    g_autofree unsigned *order = g_new(unsigned, columns);
    g_autoptr(GString) text = g_string_new(NULL);
    Table table = {shape, file, order, 0, text};
    choose_columns(&table, columns);
    put_row(&table, HEADER);
    for (uint64_t row = file * rows; row < (file + 1) * rows; row++)
        put_row(&table, shape == SHAPE_REPEATS && row % 3 == 2 ? draw(row, FIELD_COUNT) % row / 3 * 3 : row);
    g_autofree char *path = g_strdup_printf("%s/%05u.csv", folder, file);
    return g_file_set_contents_full(path, text->str, (gssize)text->len, G_FILE_SET_CONTENTS_NONE, 0644, NULL);
}

int main(int count, char **words)
{
    size_t shape = 0;
    while (count == 6 && shape < G_N_ELEMENTS(shape_names) && !g_str_equal(words[1], shape_names[shape]))
        shape++;
    if (count != 6 || shape == G_N_ELEMENTS(shape_names)) {
        fputs("usage: generate SHAPE FOLDER FILES ROWS COLUMNS\n", stderr);
        return 2;
    }
    const unsigned columns = shape == SHAPE_NUMERIC ? (unsigned)strtoul(words[5], NULL, 10) : FIELD_COUNT;
    g_mkdir_with_parents(words[2], 0755);
    for (unsigned file = 0; file < strtoul(words[3], NULL, 10); file++) {
        if (!write_table((Shape)shape, words[2], file, strtoull(words[4], NULL, 10), columns)) {
            perror(words[2]);
            return 1;
        }
    }
    return 0;
}
