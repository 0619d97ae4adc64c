#include "config.h"

#include "tests/targets/kinds.h"

#include "tests/support/postgres.h"

static const char *const targets[] = {
    "o.csv",     "o.csv.gz", "o.jsonl", "o.xlsx", "o/", "o.db::t", POSTGRES_TABLE,
#ifdef HAVE_DUCKDB
    "o.parquet",
#endif
};

static CMUnitTestFunction current_test;

static void run_current_test(void **state)
{
    g_setenv("T", *state, true);
    if (target_is(POSTGRES_TABLE))
        postgres_require();
    current_test(state);
}

int run_for_each_target(const char *name, CMUnitTestFunction test)
{
    struct CMUnitTest tests[G_N_ELEMENTS(targets)];
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < G_N_ELEMENTS(targets); i++) {
        g_ptr_array_add(names, g_strdup_printf("%s: %s", name, targets[i]));
        tests[i] =
            (struct CMUnitTest){names->pdata[i], run_current_test, scratch_enter, scratch_leave, (char *)targets[i]};
    }
    current_test = test;
    return cmocka_run_group_tests_name(name, tests, NULL, NULL);
}

const char *target_name(void)
{
    return g_getenv("T");
}

bool target_is(const char *name)
{
    return g_str_equal(target_name(), name);
}

void target_remove(void)
{
    expect_output(target_is(POSTGRES_TABLE) ? "psql -Xq -c 'drop table if exists t'" : "rm -rf o o.*", "");
}

void put_numbered_rows(const char *path, int count)
{
    g_autoptr(GString) text = g_string_new("sku,qty\n");
    for (int i = 1; i <= count; i++)
        g_string_append_printf(text, "K%d,%d\n", i, i);
    put_file(path, text->str);
}

void expect_no_leftovers(void)
{
    expect_output("find . -name '.?*' -o -name '*-journal'", "");
}
