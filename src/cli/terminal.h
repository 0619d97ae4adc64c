/* Questions on the controlling terminal, wherever standard input and output lead. */
#pragma once

#include <stdbool.h>

typedef enum { ANSWER_YES, ANSWER_NO, ANSWER_NO_TERMINAL } Answer;

/* Shows `question`, which must be printable but for its line breaks, then " [y/N] ". What was typed ahead is dropped.
 * Only a process in the foreground of a terminal asks. */
Answer terminal_ask(const char *question);
/* Whether `fd` is a terminal that this process has in the foreground. */
bool terminal_is_ours(int fd);
