#include "tests/screen/fixture.h"

void put_samples(void)
{
    g_autofree char *folder = g_shell_quote(SOURCE_DIR "/data/samples");
    assert_int_equal(run_shell("for f in jan feb mar apr; do cat %s/$f.csv > $f.csv; done", folder)->status, 0);
}

void put_numbered(const char *path, const char *name, unsigned rows)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "id,%s\n", name);
    for (unsigned row = 1; row <= rows; row++)
        g_string_append_printf(text, "%u,%s-%u\n", row, name, row);
    put_file(path, text->str);
}

Terminal *start_until(const char *line, const char *text)
{
    Terminal *terminal = terminal_start(80, 24, line);
    terminal_expect(terminal, text);
    return terminal;
}

Terminal *start_on_samples(void)
{
    put_samples();
    Terminal *terminal = start_until("rowstack jan.csv feb.csv mar.csv", "9 rows × 6 cols │ 2 to check");
    terminal_expect(terminal, "C 3001");
    return terminal;
}

void escape_from(Terminal *terminal, const char *text)
{
    terminal_expect(terminal, text);
    terminal_type(terminal, ESCAPE);
    terminal_expect_gone(terminal, text);
}

void quit_with(Terminal *terminal, const char *keys)
{
    terminal_type(terminal, keys);
    assert_int_equal(terminal_finish(terminal), 0);
}

void expect_written(Terminal *terminal, const char *content)
{
    terminal_step(terminal, "wout.csv" ENTER, "Wrote out.csv");
    quit_with(terminal, "q");
    expect_file("out.csv", content);
}
