/* What a job is asked to do. */
#pragma once

#include "recipe/recipe.h"

typedef struct {
    char *recipe_file; /* or NULL */
    Recipe *settings;  /* laid over the file's; without a file, the whole recipe */
} JobOrder;

/* Copies both, either of which may be NULL. */
JobOrder *order_new(const char *recipe_file, const Recipe *settings);
void order_free(JobOrder *order);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JobOrder, order_free)

/* Reads the file as it is now, and checks the whole. */
Recipe *order_recipe(const JobOrder *order, Problems *problems);

typedef enum { PASSWORDS_LEFT_OUT, PASSWORDS_KEPT } Passwords;

/* For another process or the history. Unlike YAML, it keeps where each setting came from. */
GBytes *order_pack(const JobOrder *order, Passwords passwords);
JobOrder *order_unpack(GBytes *packed, Problems *problems);
