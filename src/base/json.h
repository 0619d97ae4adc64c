/* Writes JSON for reports, over yajl's generator. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct Json Json;

Json *json_new(void);
/* Frees it and returns the text, which the caller frees. */
char *json_finish(Json *json);

/* `key` is NULL inside an array and at the top. */
void json_open_object(Json *json, const char *key);
void json_close_object(Json *json);
void json_open_array(Json *json, const char *key);
void json_close_array(Json *json);
/* NULL gives null; bytes that are not UTF-8 are replaced. */
void json_text(Json *json, const char *key, const char *text);
void json_count(Json *json, const char *key, uint64_t count);
void json_real(Json *json, const char *key, double number);
void json_flag(Json *json, const char *key, bool flag);
