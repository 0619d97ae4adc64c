/* One line of text being typed. All zero is an empty one. */
#pragma once

#include "tui/kit/key.h"

typedef struct {
    GString *text;
    size_t caret;      /* in bytes */
    bool is_suggested; /* typing replaces it */
} Line;

void line_release(Line *line);
const char *line_text(const Line *line);
/* `text` may be NULL. */
void line_set(Line *line, const char *text, bool is_suggested);
/* False if the key does not edit. */
bool line_key(Line *line, Key key);
void line_draw(const Line *line, Pen *pen, int width, bool focused);
