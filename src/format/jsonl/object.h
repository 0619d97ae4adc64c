/* Splits the text of one JSON object into its members. Numbers and nested values keep the text that they had. */
#pragma once

#include "base/buffer.h"

typedef enum { VALUE_NULL, VALUE_LITERAL, VALUE_STRING, VALUE_NESTED } ValueSort;

typedef struct {
    Slice key;
    Slice value;
    ValueSort sort; /* a literal is a number, true or false */
} Member;

typedef enum { OBJECT_READ, OBJECT_BAD, OBJECT_TOO_DEEP } ObjectStatus;

/* Valid until the parser is used again, and no longer than the text. */
typedef struct {
    ObjectStatus status;
    const Member *members;
    size_t count;
    const char *fault; /* what is wrong with a bad one */
} Object;

typedef struct ObjectParser ObjectParser;

ObjectParser *object_parser_new(void);
void object_parser_free(ObjectParser *parser);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ObjectParser, object_parser_free)

/* `text` is valid UTF-8. */
Object object_parse(ObjectParser *parser, Slice text);
