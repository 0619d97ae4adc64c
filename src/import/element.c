#include "import/element.h"

#include "base/limits.h"

#include <expat.h>

enum { FEED_SIZE = 1 << 20 };

typedef struct {
    XML_Parser parser;
    Element *root, *open;
    size_t depth;
    char *refusal;
} Builder;

void element_free(Element *element)
{
    if (!element)
        return;
    for (size_t i = 0; i < element->children->len; i++)
        element_free(element->children->pdata[i]);
    g_ptr_array_unref(element->children);
    g_string_free(element->text, true);
    g_strfreev(element->attributes);
    g_free(element->name);
    g_free(element);
}

/* Takes `cause`. */
static void stop(Builder *builder, char *cause)
{
    g_free(builder->refusal);
    builder->refusal = cause;
    XML_StopParser(builder->parser, false);
}

static void XMLCALL open_element(void *data, const char *name, const char **attributes)
{
    Builder *builder = data;
    Element *element = g_new(Element, 1);
    *element = (Element){g_strdup(name),     g_strdupv((char **)attributes),
                         g_string_new(NULL), XML_GetCurrentLineNumber(builder->parser),
                         builder->open,      g_ptr_array_new()};
    if (builder->open)
        g_ptr_array_add(builder->open->children, element);
    else
        builder->root = element;
    builder->open = element;
    if (++builder->depth > LIMIT_NESTING)
        stop(builder, g_strdup_printf("the XML is nested past the limit of %d levels", LIMIT_NESTING));
}

static void XMLCALL close_element(void *data, const char *name G_GNUC_UNUSED)
{
    Builder *builder = data;
    GString *text = builder->open->text;
    if (strspn(text->str, " \t\r\n") < text->len)
        g_string_set_size(text, strlen(g_strstrip(text->str)));
    builder->open = builder->open->parent;
    builder->depth--;
}

static void XMLCALL add_text(void *data, const char *text, int size)
{
    Builder *builder = data;
    g_string_append_len(builder->open->text, text, size);
}

static void XMLCALL refuse_document_type(void *data, const char *name G_GNUC_UNUSED, const char *system G_GNUC_UNUSED,
                                         const char *public G_GNUC_UNUSED, int has_subset G_GNUC_UNUSED)
{
    stop(data, g_strdup("the XML has a DOCTYPE, which no workflow has"));
}

Element *element_parse(Slice xml, const char *shown, Problems *problems)
{
    Builder builder = {.parser = XML_ParserCreate(NULL)};
    XML_SetUserData(builder.parser, &builder);
    XML_SetElementHandler(builder.parser, open_element, close_element);
    XML_SetCharacterDataHandler(builder.parser, add_text);
    XML_SetStartDoctypeDeclHandler(builder.parser, refuse_document_type);
    bool is_sound = true;
    size_t done = 0;
    do {
        const size_t size = MIN(xml.size - done, FEED_SIZE);
        is_sound = XML_Parse(builder.parser, xml.data + done, (int)size, done + size == xml.size) == XML_STATUS_OK;
        done += size;
    } while (is_sound && done < xml.size);

    if (!is_sound) {
        problems_add(problems, SEVERITY_ERROR, TOPIC_INPUT, shown, XML_GetCurrentLineNumber(builder.parser), "%s%s",
                     builder.refusal ? "" : "cannot be read as XML: ",
                     builder.refusal ? builder.refusal : XML_ErrorString(XML_GetErrorCode(builder.parser)));
        g_clear_pointer(&builder.root, element_free);
    }
    g_free(builder.refusal);
    XML_ParserFree(builder.parser);
    return builder.root;
}

const Element *element_find(const Element *element, const char *path)
{
    const Slice name = {path, strcspn(path, "/")};
    for (size_t i = 0; element && i < element->children->len; i++) {
        const Element *child = element->children->pdata[i];
        if (slice_equal(slice_of(child->name), name))
            return path[name.size] ? element_find(child, path + name.size + 1) : child;
    }
    return NULL;
}

GPtrArray *element_children(const Element *element, const char *name)
{
    GPtrArray *found = g_ptr_array_new();
    for (size_t i = 0; element && i < element->children->len; i++) {
        Element *child = element->children->pdata[i];
        if (strcmp(child->name, name) == 0)
            g_ptr_array_add(found, child);
    }
    return found;
}

const char *element_text(const Element *element, const char *path)
{
    const Element *found = element_find(element, path);
    return found ? found->text->str : "";
}

const char *element_attribute(const Element *element, const char *name)
{
    for (char **pair = element ? element->attributes : NULL; pair && *pair; pair += 2)
        if (strcmp(pair[0], name) == 0)
            return pair[1];
    return "";
}
