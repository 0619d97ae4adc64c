/* A PostgreSQL server as input and target, through the real program. */
#include "tests/screen/fixture.h"
#include "tests/support/postgres.h"

TEST(tables_are_browsed_and_written_and_the_password_is_not_shown_again)
{
    postgres_require();
    put_file("a.csv", "id,v\n1,old\n2,old\n");
    put_file("b.csv", "id,v\n2,new\n");
    expect_quiet_output("rowstack a.csv -o postgresql:///test::main && rowstack b.csv -o postgresql:///test::news", "");
    g_autoptr(Terminal) terminal = start_until("rowstack", "a.csv");
    terminal_step(terminal, "postgresql:///test?password=secret::", "news table");
    terminal_step(terminal, "ne" ENTER, "A 2 new");
    terminal_step(terminal, "S", "Command line");
    expect_lacks(terminal_text(terminal), "secret");
    terminal_step(terminal, "qo", "Open tables");
    expect_lacks(terminal_text(terminal), "secret");
    escape_from(terminal, "Open tables");
    terminal_step(terminal, "wpostgresql:///test::main" ENTER, "Not written");
    terminal_step(terminal, DOWN DOWN DOWN DOWN ENTER, "Wrote");
    expect_output("rowstack postgresql:///test::main", "id,v\n1,old\n2,new\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(tables_are_browsed_and_written_and_the_password_is_not_shown_again),
    };
    return cmocka_run_group_tests(tests, postgres_start, postgres_stop);
}
