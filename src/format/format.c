#include "format/format.h"

static const Format *const formats[] = {&csv_format,      &tsv_format,  &jsonl_format,
                                        &parquet_format,  &xlsx_format, &sqlite_format,
                                        &postgres_format, &view_format, NULL};

const Format *format_named(const char *name)
{
    for (size_t i = 0; formats[i]; i++)
        if (g_ascii_strcasecmp(formats[i]->name, name) == 0)
            return formats[i];
    return NULL;
}

/* Takes the ending off `path` if it has it. */
static bool take_ending(Slice *path, const char *ending)
{
    const size_t size = strlen(ending);
    const bool found = path->size > size && g_ascii_strncasecmp(path->data + path->size - size, ending, size) == 0;
    path->size -= found ? size : 0;
    return found;
}

const Format *format_of_path(const char *path, Compression *compression)
{
    *compression = COMPRESSION_NONE;
    if (path_is_url(path))
        return &postgres_format;
    Slice stem = slice_of(path);
    if (take_ending(&stem, ".gz"))
        *compression = COMPRESSION_GZIP;
    else if (take_ending(&stem, ".zst"))
        *compression = COMPRESSION_ZSTD;
    for (size_t i = 0; formats[i]; i++)
        for (const char *const *ending = formats[i]->endings; ending && *ending; ending++)
            if (take_ending(&stem, *ending))
                return formats[i];
    return NULL;
}

void shape_clear(Shape *shape)
{
    g_clear_pointer(&shape->names, g_ptr_array_unref);
    g_clear_pointer(&shape->memo, g_bytes_unref);
    g_free(shape->declared);
    g_free(shape->stored_as_text);
    *shape = (Shape){0};
}
