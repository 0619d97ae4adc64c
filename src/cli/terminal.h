/* Questions on the controlling terminal, wherever standard input and output lead. */
#pragma once

typedef enum { ANSWER_YES, ANSWER_NO, ANSWER_NO_TERMINAL } Answer;

/* Shows `question`, which must be printable but for its line breaks, then " [y/N] ". What was typed ahead is dropped.
 * Only a process in the foreground of a terminal asks. */
Answer terminal_ask(const char *question);
