/* A small XML document as a tree. Lookups take NULL for an element that is not there. */
#pragma once

#include "base/buffer.h"
#include "base/problem.h"

typedef struct Element Element;

struct Element {
    char *name;
    char **attributes; /* names and values in turn */
    GString *text;     /* its own, without the spaces around it unless there is nothing else */
    uint64_t line;
    Element *parent;
    GPtrArray *children;
};

/* The root. Refuses a document type, and nesting past LIMIT_NESTING. */
Element *element_parse(Slice xml, const char *shown, Problems *problems);
void element_free(Element *element);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Element, element_free)

/* The first element at a path such as "Properties/Configuration", or NULL. */
const Element *element_find(const Element *element, const char *path);
/* The children with a name, in a new array that borrows them. */
GPtrArray *element_children(const Element *element, const char *name);
/* These two give "" for what is not there. */
const char *element_text(const Element *element, const char *path);
const char *element_attribute(const Element *element, const char *name);
