#include "base/buffer.h"

enum { SMALLEST_CAPACITY = 256 };

void buffer_grow(Buffer *buffer, size_t extra)
{
    buffer->capacity = MAX(MAX(buffer->size + extra, buffer->capacity + buffer->capacity / 2), SMALLEST_CAPACITY);
    buffer->data = g_realloc(buffer->data, buffer->capacity + BUFFER_SLACK);
}

void buffer_release(Buffer *buffer)
{
    g_free(buffer->data);
    *buffer = (Buffer){0};
}
