#include "format/jsonl/json_string.h"

static void write_escape(unsigned char byte, Buffer *out)
{
    static const char letters[] = {['"'] = '"', ['\\'] = '\\', ['\n'] = 'n', ['\r'] = 'r', ['\t'] = 't'};
    char escape[8] = {'\\', letters[byte]};
    if (!letters[byte])
        g_snprintf(escape, sizeof escape, "\\u%04x", byte);
    buffer_append(out, slice_of(escape));
}

void json_string_write(Slice text, Buffer *out)
{
    buffer_append_byte(out, '"');
    size_t written = 0;
    for (size_t i = 0; i < text.size; i++) {
        const unsigned char byte = (unsigned char)text.data[i];
        if (byte < ' ' || byte == '"' || byte == '\\') {
            buffer_append(out, (Slice){text.data + written, i - written});
            write_escape(byte, out);
            written = i + 1;
        }
    }
    buffer_append(out, (Slice){text.data + written, text.size - written});
    buffer_append_byte(out, '"');
}
