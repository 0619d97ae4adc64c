#include "tests/support/postgres.h"
#include "tests/targets/kinds.h"

#define TABLE POSTGRES_TABLE

static void expect_sql(const char *sql, const char *rows)
{
    g_setenv("SQL", sql, true);
    expect_output("psql -XqAt -v ON_ERROR_STOP=1 -c \"$SQL\"", rows);
}

static void expect_types(const char *table, const char *types)
{
    g_autofree char *sql = g_strdup_printf("select string_agg(format_type(atttypid, atttypmod), ';' order by attnum)"
                                           " from pg_attribute where attrelid = '%s'::regclass and attnum > 0",
                                           table);
    expect_sql(sql, types);
}

TEST(a_new_table_loses_nothing)
{
    postgres_require();
    const char *text = "zip,id,n,price,day,at,utc,local,fine,ok,note\n"
                       "00501,89014103211118510721,4,1.10,2026-03-25,2026-03-25 09:30:00,2026-03-25 09:30:00Z,"
                       "2026-03-25 09:30:00+01:00,2026-03-25 09:30:00.123456789,true,\"a\t\\N\r\n\\.\n\"\n"
                       "90210,1,,12.25,,,,,,false,\"\"\n";
    put_file("a.csv", text);
    expect_output("export PGTZ=Asia/Tokyo PGDATESTYLE=German; rowstack a.csv -o " TABLE " && rowstack " TABLE, text);
    expect_types("t", "text;numeric(38,0);bigint;numeric(18,2);date;timestamp without time zone;"
                      "timestamp with time zone;text;text;boolean;text\n");
}

TEST(typed_inputs_keep_their_types)
{
    postgres_require();
    expect_sql("create table a(s smallint, d numeric(7,3), r real, u uuid, b bytea, t time, n int[], e date);"
               "insert into a values(1, 1.5, 0.1, 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '\\x00ff', '09:30', '{1,2}',"
               " 'infinity')",
               "");
    expect_output(
        "rowstack postgresql:///test -o " TABLE " && rowstack " TABLE,
        "s,d,r,u,b,t,n,e\n1,1.500,0.1,a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11,00ff,09:30:00,\"[1,2]\",infinity\n");
    expect_types("t", "smallint;numeric(7,3);real;uuid;bytea;time without time zone;json;date\n");
    expect_refusal("rowstack postgresql:///test", "a, t");
}

TEST(arrays_go_back_as_they_came)
{
    postgres_require();
    expect_sql("create table a as select '{{1,2},{3,null}}'::int[] as n, array['[x]', 'a\"b\\', 'null', ''] as s,"
               " '{}'::date[] as d; create table t(like a)",
               "");
    expect_output("rowstack postgresql:///test::a -o " TABLE " --mode append", "");
    expect_sql("select count(*) from a natural join t", "1\n");
    expect_sql("update a set s = array[e'two\\nlines']", "");
    expect_refusal("rowstack postgresql:///test::a -o " TABLE " --mode append", "cannot hold");
}

TEST(a_value_that_a_column_would_alter_is_a_bad_row)
{
    postgres_require();
    static const struct {
        const char *type, *kept, *altered;
    } cases[] = {
        {"integer", "4.0", "4.5"},
        {"integer", "-2147483648", "2147483648"},
        {"bigint", "501", "00501"},
        {"integer", "1", "many"},
        {"numeric(5,2)", "1.100", "1.105"},
        {"numeric(5,2)", "999.99", "1000"},
        {"numeric(5,2)", "1e-2", "1e-3"},
        {"cents", "0.25", "0.255"},
        {"money", "$1.100", "1.105"},
        {"numeric(5,2)[]", "{1.5}", "{1.105}"},
        {"real", "0.1", "16777217"},
        {"double precision", "0.30000000000000004", "9007199254740993"},
        {"varchar(3)", "Zoë", "abc "},
        {"date", "2026-03-25", "2026-03-25 09:30:00"},
        {"timestamp", "2026-03-25 09:30:00", "2026-03-25 09:30:00+01:00"},
        {"timestamp(0)", "2026-03-25 09:30:00", "2026-03-25 09:30:00.5"},
        {"time(0)", "09:30:00", "09:30:00.5"},
        {"text not null", "x", ""},
    };
    expect_sql("create domain cents as numeric(9,2)", "");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *sql = g_strdup_printf("drop table if exists t; create table t(k text, v %s)", cases[i].type);
        g_autofree char *text = g_strdup_printf("k,v\nkept,%s\naltered,%s\n", cases[i].kept, cases[i].altered);
        expect_sql(sql, "");
        put_file("a.csv", text);
        expect_output("rm -f r.csv; rowstack a.csv -o " TABLE " --mode append --rejects r.csv &&"
                      "psql -XAt -c 'select k from t'",
                      "kept\n");
    }
}

TEST(what_the_server_cannot_take_is_refused)
{
    postgres_require();
    put_bytes("nul.csv", "v\na\0b\n", 6);
    expect_refusal("rowstack nul.csv -o " TABLE, "nul.csv:2");
    expect_refusal("printf 'c%063d\\nx\\n' 0 | rowstack - -o " TABLE, "63 bytes");
    expect_refusal("echo v | rowstack - -o " TABLE "$(printf %063d 0)", "63 bytes");
    expect_sql("select count(*) from pg_tables where schemaname = 'public'", "0\n");
}

TEST(truncate_keeps_views_and_replace_does_not_drop_them)
{
    postgres_require();
    expect_sql("create table t(id serial, sku text primary key, qty int); create view v as select sku from t;"
               "insert into t(sku) values('old')",
               "");
    put_numbered_rows("a.csv", 1);
    expect_refusal("rowstack a.csv -f -o " TABLE, "--mode truncate");
    expect_output("rowstack a.csv -o " TABLE " --mode truncate && rowstack " TABLE, "id,sku,qty\n2,K1,1\n");
    expect_refusal("rowstack a.csv -o " TABLE " --mode append", "(sku)=(K1)");
    /* Reading the view needs a lock that truncating would hold. */
    expect_output("rowstack postgresql:///test::v -o " TABLE " --mode truncate && rowstack " TABLE,
                  "id,sku,qty\n4,K1,\n");
}

TEST(names_may_have_schemas_and_any_character)
{
    postgres_require();
    expect_sql("create schema shop; create table shop.sales(sku text)", "");
    put_file("a.csv", "sku\nK7\n");
    put_file("b.csv", "\"a\"\"); --\",b\\'%s\nx,y\n");
    expect_output("rowstack a.csv -o postgresql:///test::Shop.Sales --mode append", "");
    expect_output("t=\"postgresql:///test::shop.O'\\\"d\"; rowstack b.csv -o $t && rowstack $t | cmp - b.csv", "");
    expect_sql("select * from shop.sales; drop schema shop cascade", "K7\n");
}

TEST(a_table_is_its_own_input_under_any_spelling)
{
    postgres_require();
    expect_sql("create table t(sku text); insert into t values('K7'); create schema old;"
               "create table old.t as select 'M2' as sku; create table \"T\" as select 'P5' as sku",
               "");
    put_file("v.yaml", "inputs: ['postgres:///test::public.t']\n");
    expect_refusal("rowstack postgres://test@/test::public.t -o " TABLE " --mode append", "--exclude");
    expect_refusal("rowstack check \"postgresql:///test?host=$PGHOST::t\" -f -o " TABLE " >&2", "same table");
    expect_refusal("rowstack v.yaml -o " TABLE " --mode append", "same table");
    expect_output("rowstack postgresql:///test::old.t postgresql:///test::T -o " TABLE " --mode append", "");
    expect_sql("select * from t; drop schema old cascade", "K7\nM2\nP5\n");
}

TEST(a_password_is_never_shown)
{
    postgres_require();
    put_file("a.csv", "sku\nK7\n");
    static const char *const urls[] = {
        "postgresql://nobody:SECRET@/test::t",       "postgresql:///missing?password=SECRET::t",
        "postgresql://test:SECRET%zz@/test::t",      "postgresql://test:a@SECRET@/test::t",
        "postgresql://test:SECRET/a@/test::t",       "postgresql://test:SECRET@/test?bad=1::t",
        "postgresql://test:SECRET@/test::no.schema",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(urls); i++) {
        const Ran *ran = run_shell("! rowstack '%s' && ! rowstack a.csv -o '%s'", urls[i], urls[i]);
        assert_int_equal(ran->status, 0);
        expect_lacks(ran->err, "SECRET");
    }
}

TEST(a_connection_dropped_in_the_commit_is_an_error)
{
    postgres_require();
    put_numbered_rows("a.csv", 1);
    expect_sql(
        "create table t(sku text, qty int); create function hang_up() returns trigger language plpgsql as"
        " $$ begin perform pg_terminate_backend(pg_backend_pid()), pg_sleep(60); end $$;"
        "create constraint trigger c after insert on t initially deferred for each row execute function hang_up()",
        "");
    expect_lacks(expect_refusal("rowstack a.csv -o " TABLE " --mode append", "connection")->err, "or none");
    expect_sql("select count(*) from t", "0\n");
}

TEST(a_connection_dropped_while_reading_is_an_error)
{
    postgres_require();
    expect_sql("create view v as select n, case when n = 50000 then pg_terminate_backend(pg_backend_pid()) end as gone"
               " from generate_series(1, 100000) as n",
               "");
    expect_refusal("rowstack postgresql:///test::v -o o.csv", "::v");
    expect_file("o.csv", NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_new_table_loses_nothing),
        SCRATCH_TEST(typed_inputs_keep_their_types),
        SCRATCH_TEST(arrays_go_back_as_they_came),
        SCRATCH_TEST(a_value_that_a_column_would_alter_is_a_bad_row),
        SCRATCH_TEST(what_the_server_cannot_take_is_refused),
        SCRATCH_TEST(truncate_keeps_views_and_replace_does_not_drop_them),
        SCRATCH_TEST(names_may_have_schemas_and_any_character),
        SCRATCH_TEST(a_table_is_its_own_input_under_any_spelling),
        SCRATCH_TEST(a_password_is_never_shown),
        SCRATCH_TEST(a_connection_dropped_in_the_commit_is_an_error),
        SCRATCH_TEST(a_connection_dropped_while_reading_is_an_error),
    };
    return cmocka_run_group_tests(tests, postgres_start, postgres_stop);
}
