/* How commands speak: data on standard output, messages on standard error. */
#pragma once

#include "cli/commands.h"

/* Grouped, one to a line, as "rowstack: FILE:LINE: cause; remedy". A closed pipe is not mentioned. */
void print_problems(const Problems *problems);
/* STATUS_USAGE if the first error is in the command line itself, else STATUS_REFUSED. */
ExitStatus refusal_status(const Problems *problems);
/* Both of the above. */
ExitStatus print_refusal(const Problems *problems);
/* "rowstack: ...", made safe for a terminal. */
void print_remark(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* The same, and returns STATUS_USAGE. */
ExitStatus print_usage_error(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* Writes text to standard output as it is. Failing to is a refusal, with its message, unless the pipe was closed. */
ExitStatus print_output(const char *text);
