/* The engine against a naive model: random tables, saved in random dialects and column orders, stack to the same cells.
 */
#include "run/run.h"
#include "tests/support/support.h"

#include <stdio.h>

#define PICK(random, choices) (choices)[g_rand_int_range(random, 0, G_N_ELEMENTS(choices))]

enum { TRIALS = 400, COLUMNS = 6, MOST_TABLES = 4, MOST_ROWS = 40 };

static const char *const names[COLUMNS] = {"id", "day", "amount", "note, in full", "größe", "mixed"};

typedef struct {
    size_t order[COLUMNS], width, rows;
    const char *cells[MOST_ROWS][COLUMNS]; /* by the columns of `names`; NULL is null */
    size_t empty_rows;
} Table;

static const char *random_value(GRand *random, size_t column)
{
    static const char *const values[COLUMNS][8] = {
        {"1", "2", "007", "89014103211118510721", "5", "6", "7", "8"},
        {"2026-01-02", "2026-03-25", "2026-12-31", NULL, "2026-06-01", "2026-06-02", "2026-06-03", "2026-06-04"},
        {"1.10", "-3.25", "12", NULL, "0.5", "99.99", "7", "1.10"},
        {"a, b", "say \"hi\"", "two\nlines", "", " x ", NULL, "semi;colon|pipe\ttab",
         "a long note that takes more than one short move to copy"},
        {"é", "漢字", "😀", NULL, "NA", "#", "cr\r\nlf", "=1+1"},
        {"true", "4", "4.5", "2026-01-02", NULL, NULL, NULL, NULL},
    };
    return PICK(random, values[column]);
}

static Table random_table(GRand *random)
{
    Table table = {.width = (size_t)g_rand_int_range(random, 3, COLUMNS + 1),
                   .rows = (size_t)g_rand_int_range(random, 0, MOST_ROWS)};
    const bool is_shuffled = g_rand_boolean(random);
    for (size_t column = 0; column < table.width; column++) {
        const size_t other = is_shuffled ? (size_t)g_rand_int_range(random, 0, (int)column + 1) : column;
        table.order[column] = table.order[other];
        table.order[other] = column;
    }
    for (size_t row = 0; row < table.rows; row++)
        for (size_t column = 0; column < table.width; column++)
            table.cells[row][column] =
                row > 0 && row % 3 == 0 ? table.cells[row / 2][column] : random_value(random, column);
    return table;
}

static void append_line(GString *text, const char *const *cells, const size_t *order, size_t width, char delimiter,
                        bool quote_all)
{
    for (size_t i = 0; i < width; i++) {
        const char *cell = cells[order[i]];
        const bool is_quoted =
            cell && (quote_all || !*cell || strpbrk(cell, (char[]){delimiter, '"', '\r', '\n', '\0'}));
        g_string_append_len(text, &delimiter, i > 0);
        g_string_append_len(text, "\"", is_quoted);
        for (; cell && *cell; cell++)
            g_string_append_len(text, *cell == '"' ? "\"\"" : cell, 1 + (*cell == '"'));
        g_string_append_len(text, "\"", is_quoted);
    }
}

static void save_table(GRand *random, Table *table, const char *path)
{
    static const char delimiters[] = {',', ',', ';', '\t', '|'};
    static const char *const line_ends[] = {"\n", "\r\n", "\r"}, *const starts[] = {"", "", "\xef\xbb\xbf",
                                                                                    "Monthly export\n\n"};
    const char delimiter = PICK(random, delimiters), *line_end = PICK(random, line_ends);
    const bool quote_all = g_rand_int_range(random, 0, 3) == 0;
    g_autoptr(GString) text = g_string_new(table->rows > 0 ? PICK(random, starts) : "");
    append_line(text, names, table->order, table->width, delimiter, quote_all);
    for (size_t row = 0; row < table->rows; row++) {
        g_string_append(text, line_end);
        if (g_rand_int_range(random, 0, 15) == 0) {
            append_line(text, names, table->order, g_rand_boolean(random) ? table->width : 0, delimiter, quote_all);
            g_string_append(text, line_end);
            table->empty_rows++;
        }
        append_line(text, table->cells[row], table->order, table->width, delimiter, quote_all);
    }
    g_string_append(text, g_rand_boolean(random) ? line_end : "");
    put_file(path, text->str);
}

static char *model_stack(const Table *tables, size_t count, bool is_distinct, const char *from, Tally *tallies)
{
    size_t order[COLUMNS], width = 0;
    bool is_seen[COLUMNS] = {0};
    for (const Table *table = tables; table < tables + count; table++) {
        for (size_t i = 0; i < table->width; i++) {
            if (!is_seen[table->order[i]])
                order[width++] = table->order[i];
            is_seen[table->order[i]] = true;
        }
    }
    GString *text = g_string_new(NULL);
    append_line(text, names, order, width, ',', false);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < count; i++) {
        tallies[i] = (Tally){.read = tables[i].rows + tables[i].empty_rows, .empty = tables[i].empty_rows};
        for (size_t row = 0; row < tables[i].rows; row++) {
            const char *const *cells = tables[i].cells[row];
            g_autoptr(GString) key = g_string_new(NULL);
            for (size_t column = 0; column < COLUMNS; column++)
                g_string_append_printf(key, "%s\1", cells[column] ? cells[column] : "");
            if (from && g_strcmp0(cells[1], from) < 0) {
                tallies[i].filtered++;
            } else if (is_distinct && !g_hash_table_add(seen, g_strdup(key->str))) {
                tallies[i].duplicates++;
            } else {
                tallies[i].written++;
                append_line(g_string_append_c(text, '\n'), cells, order, width, ',', false);
            }
        }
    }
    return g_string_free(g_string_append_c(text, '\n'), false);
}

static void set(Recipe *recipe, OptionId option, const char *argument)
{
    g_autoptr(Problems) problems = problems_new();
    assert_true(recipe_add_argument(recipe, (Setting){option}, argument, problems));
}

static void expect_same_kinds_backwards(const Recipe *recipe)
{
    g_autoptr(Survey) survey = survey_new(recipe, NULL);
    g_autoptr(Plan) forwards = run_settle_plan(recipe, survey, NULL);
    for (size_t i = 0; i < survey_size(survey); i++)
        survey_replace(survey, i, input_ref(survey_input(forwards->survey, survey_size(survey) - 1 - i)));
    g_autoptr(Plan) backwards = run_settle_plan(recipe, survey, NULL);
    for (size_t column = 0; column < forwards->width; column++) {
        const Type one = forwards->columns[column].type;
        const Type other = backwards->columns[plan_find_column(backwards, forwards->columns[column].name)].type;
        assert_int_equal(one.kind, other.kind);
        assert_true(one.kind >= KIND_CODE || (one.scale == other.scale && one.whole_digits == other.whole_digits));
    }
}

static void run_trial(GRand *random)
{
    static const size_t block_sizes[] = {0, 1, 50, 300};
    static const char *const thread_counts[] = {"1", "2", "5"};
    Table tables[MOST_TABLES];
    const size_t count = (size_t)g_rand_int_range(random, 1, MOST_TABLES + 1);
    g_autoptr(Recipe) recipe = recipe_new();
    for (size_t i = 0; i < count; i++) {
        g_autofree char *path = g_strdup_printf("%zu.csv", i);
        tables[i] = random_table(random);
        save_table(random, &tables[i], path);
        set(recipe, OPT_INPUTS, path);
    }
    const bool is_distinct = g_rand_boolean(random);
    const char *from = g_rand_boolean(random) ? "2026-06-01" : NULL;
    if (is_distinct)
        set(recipe, OPT_DISTINCT, NULL);
    if (from) {
        set(recipe, OPT_DATE_COLUMN, "day");
        set(recipe, OPT_FROM, from);
    }
    set(recipe, OPT_THREADS, PICK(random, thread_counts));
    set(recipe, OPT_OUT_DELIMITER, ",");
    set(recipe, OPT_OUTPUT, "o.csv");

    Tally tallies[MOST_TABLES];
    g_autofree char *expected = model_stack(tables, count, is_distinct, from, tallies);
    g_autoptr(Survey) survey = survey_new(recipe, NULL);
    g_autoptr(Outcome) outcome = run_stack(recipe, survey, (RunOptions){.block_size = PICK(random, block_sizes)});
    if (outcome->status != RUN_DONE)
        fail_msg("%s\n%s", problem_describe(problems_error(outcome->problems)), run_shell("head -n 4 ?.csv")->out);
    expect_file("o.csv", expected);
    assert_int_equal(remove("o.csv"), 0);
    assert_memory_equal(outcome->receipt.inputs, tallies, count * sizeof(Tally));
    assert_true(tally_balances(&outcome->receipt.total));
    expect_same_kinds_backwards(recipe);
}

TEST(random_tables_stack_as_the_model_says)
{
    for (guint32 seed = 0; seed < TRIALS; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        run_trial(random);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(random_tables_stack_as_the_model_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
