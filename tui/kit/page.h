/* A page of text to read and scroll. */
#pragma once

#include "tui/kit/app.h"

typedef struct Page Page;

/* `hint` may be NULL. The app owns the page. */
Page *page_open(App *app, const char *title, const char *hint);
/* Adds text, which may have many lines and is wrapped to fit. */
void page_add(Page *page, Style style, Slice text);
/* Adds a term, such as a key, with its meaning beside it. */
void page_add_term(Page *page, const char *term, const char *meaning);
/* Adds a heading, with an empty line above it. */
void page_add_heading(Page *page, const char *heading);
