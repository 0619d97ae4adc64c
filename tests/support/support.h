/* What every test needs: cmocka, a scratch folder, and a way to run the real program. */
#pragma once

// cmocka.h needs these first.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>
#include <stdbool.h>

/* Makes an empty folder the working folder, with a home of its own beside it and the built rowstack first on PATH. */
int scratch_enter(void **state);
int scratch_leave(void **state);
#define SCRATCH_TEST(test) cmocka_unit_test_setup_teardown(test, scratch_enter, scratch_leave)
/* The head of a test function. */
#define TEST(name) static void name(void **state G_GNUC_UNUSED)

/* These make missing folders. */
void put_file(const char *path, const char *text);
void put_bytes(const char *path, const char *bytes, size_t size);
/* NULL if there is no such file. The caller frees it. */
char *get_file(const char *path);

typedef struct {
    int status;
    char *out, *err;
} Ran;

/* Runs a bash line with pipefail and no standard input. The result is valid until the next call.
 * A sanitizer's report fails the test. */
const Ran *run_shell(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Skips the test in a build that has no Parquet. */
void need_parquet(void);

/* The line succeeds and prints exactly `out`. */
const Ran *expect_output(const char *line, const char *out);
/* The same, with nothing on standard error. */
void expect_quiet_output(const char *line, const char *out);
/* The line exits with 1, and `message` is part of standard error. */
const Ran *expect_refusal(const char *line, const char *message);
void expect_contains(const char *text, const char *part);
void expect_lacks(const char *text, const char *part);
/* `text` is NULL for a file that must not exist. */
void expect_file(const char *path, const char *text);
