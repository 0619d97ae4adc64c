/* The terminal: taking it over, its keys and signals, and giving it back on every way out. For kit/app.c. */
#pragma once

#include "tui/kit/key.h"

bool console_start(bool use_mouse, Problems *problems);
/* If a signal asked the program to end, it then dies of that signal. */
void console_stop(void);
/* Whether a signal came or the terminal went away. */
bool console_must_stop(void);

/* Clears the next frame, and returns its size. */
Rect console_begin_frame(void);
void console_show_frame(void);

/* PRESS_NONE if no key is waiting. Ctrl-Z and Ctrl-L are dealt with here. */
Key console_read_key(void);
void console_discard_keys(void);
/* Sleeps until a task has run, a signal or key comes, or the monotonic `deadline` (0 for none) is past. */
void console_wait(bool for_keys, int64_t deadline);
