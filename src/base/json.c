#include "base/json.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <yajl/yajl_gen.h>

struct Json {
    yajl_gen generator;
};

Json *json_new(void)
{
    Json *json = g_new(Json, 1);
    json->generator = yajl_gen_alloc(NULL);
    yajl_gen_config(json->generator, yajl_gen_beautify, 1);
    yajl_gen_config(json->generator, yajl_gen_indent_string, "  ");
    return json;
}

char *json_finish(Json *json)
{
    const unsigned char *bytes = NULL;
    size_t size = 0;
    yajl_gen_get_buf(json->generator, &bytes, &size);
    char *text = g_strndup((const char *)bytes, size);
    yajl_gen_free(json->generator);
    g_free(json);
    return text;
}

static void put_string(const Json *json, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    yajl_gen_string(json->generator, (const unsigned char *)valid, strlen(valid));
}

static yajl_gen after_key(const Json *json, const char *key)
{
    if (key)
        put_string(json, key);
    return json->generator;
}

void json_open_object(Json *json, const char *key)
{
    yajl_gen_map_open(after_key(json, key));
}

void json_close_object(Json *json)
{
    yajl_gen_map_close(json->generator);
}

void json_open_array(Json *json, const char *key)
{
    yajl_gen_array_open(after_key(json, key));
}

void json_close_array(Json *json)
{
    yajl_gen_array_close(json->generator);
}

void json_text(Json *json, const char *key, const char *text)
{
    after_key(json, key);
    if (text)
        put_string(json, text);
    else
        yajl_gen_null(json->generator);
}

void json_count(Json *json, const char *key, uint64_t count)
{
    char digits[24];
    const int size = snprintf(digits, sizeof digits, "%" PRIu64, count);
    yajl_gen_number(after_key(json, key), digits, (size_t)size);
}

void json_real(Json *json, const char *key, double number)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(digits, sizeof digits, "%.6g", number);
    yajl_gen_number(after_key(json, key), digits, strlen(digits));
}

void json_flag(Json *json, const char *key, bool flag)
{
    yajl_gen_bool(after_key(json, key), flag);
}
