/* A list to choose from, in a box over the view below. */
#pragma once

#include "tui/kit/app.h"

typedef struct Picker Picker;

/* Called after the picker has closed. `owner` is what picker_open was given. */
typedef void Picked(void *owner, size_t id);

/* `hint` may be NULL. The app owns the picker. */
Picker *picker_open(App *app, const char *title, const char *hint, Picked *picked, void *owner);
/* `note` may be NULL. */
void picker_add(Picker *picker, size_t id, const char *label, const char *note);
/* Adds an item that one key also picks. */
void picker_add_keyed(Picker *picker, size_t id, gunichar key, const char *label, const char *note);
/* Lets typing narrow the list, in place of letters being keys. */
void picker_allow_search(Picker *picker);
void picker_select(Picker *picker, size_t id);
