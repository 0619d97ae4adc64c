#include "export/quirks.h"

#include "input/stream.h"

enum { BLOCK_SIZE = 256 << 10 };
enum { END_LF = 1, END_CRLF = 2, END_CR = 4 };

typedef enum { AT_FIELD, AFTER_SPACE, IN_TEXT, IN_QUOTES, AFTER_QUOTE, AFTER_RETURN } Place;

typedef struct {
    Dialect dialect;
    size_t width;
    Place place;
    size_t delimiters; /* in this row */
    unsigned line_ends;
    Quirks found;
} Scan;

static Place place_after(Scan *scan, char byte)
{
    const Place place = scan->place;
    const bool is_quote = byte == scan->dialect.quote;
    if (place == IN_QUOTES) {
        scan->found.quoted_return |= byte == '\r';
        return is_quote ? AFTER_QUOTE : IN_QUOTES;
    }
    if (byte == '\n')
        scan->line_ends |= place == AFTER_RETURN ? END_CRLF : END_LF;
    else if (place == AFTER_RETURN)
        scan->line_ends |= END_CR;
    if (byte == '\n' || byte == '\r') {
        scan->delimiters = 0;
        return byte == '\r' ? AFTER_RETURN : AT_FIELD;
    }
    if (byte == scan->dialect.delimiter) {
        scan->found.extra_cells |= ++scan->delimiters >= scan->width;
        return AT_FIELD;
    }
    if (place == IN_TEXT || place == AFTER_SPACE) {
        scan->found.spaced_quote |= place == AFTER_SPACE && is_quote;
        return IN_TEXT;
    }
    return is_quote ? IN_QUOTES : byte == ' ' ? AFTER_SPACE : IN_TEXT;
}

bool input_is_delimited(const Input *input)
{
    return input->shape.dialect.delimiter != 0;
}

bool quirks_scan(const Input *input, const Progress *progress, Quirks *quirks, Problems *problems)
{
    *quirks = (Quirks){0};
    if (!input_is_delimited(input))
        return true;
    const StreamOptions options = {.encoding = recipe_text(input->settings, OPT_ENCODING), .progress = progress};
    g_autoptr(Stream) stream = stream_open(input->location, options, problems);
    if (!stream)
        return false;

    Scan scan = {.dialect = input->shape.dialect, .width = input->width};
    g_autofree char *block = g_malloc(BLOCK_SIZE);
    ssize_t size = 0;
    for (bool is_first = true;
         !progress_cancelled(progress) && (size = stream_fill(stream, block, BLOCK_SIZE, problems)) > 0;
         is_first = false) {
        ssize_t at = 0;
        while (is_first && size - at >= 3 && memcmp(block + at, "\xef\xbb\xbf", 3) == 0)
            at += 3;
        for (; at < size; at++)
            scan.place = place_after(&scan, block[at]);
    }
    *quirks = scan.found;
    quirks->mixed_line_ends = (scan.line_ends & (scan.line_ends - 1)) != 0;
    return size >= 0;
}
