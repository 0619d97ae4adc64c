/* Names and values as people read them. Returned strings are the caller's to free. */
#pragma once

#include "base/buffer.h"

#include <stdint.h>

/* What two column names share when they differ only in letter case, surrounding spaces or Unicode form. */
char *text_fold(const char *name);
/* Edits between two strings, a swap of neighbours counting as one; `limit` + 1 if there are more than `limit`. */
size_t text_distance(const char *a, const char *b, size_t limit);
/* The candidate most like `word`, or NULL if there are none. Borrowed from `candidates`. */
const char *text_nearest(const char *word, const char *const *candidates, size_t count);
/* Like strcmp, but w2 comes before w10. */
int text_compare_natural(const char *a, const char *b);

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* The text after any byte-order marks. */
Slice text_without_marks(Slice text);
/* How many lines end in it, by LF, CRLF or CR. */
uint64_t text_line_count(Slice text);
/* How many bytes at the start are valid UTF-8. NUL is valid. */
size_t text_valid_size(Slice text);
/* Valid UTF-8 with a visible stand-in for each control, direction-changing or invalid character. */
char *text_printable(Slice text);
/* The start of a value, printable, for a message. */
char *text_excerpt(Slice text);
/* Quoted for a POSIX shell, only if it has to be. */
char *text_shell_word(const char *word);
/* An fnmatch pattern that matches just this text. */
char *text_literal_pattern(const char *text);

/* Whether a byte is one of some small letters, in either case. With a literal, this is one test of a bit. */
static inline bool is_letter_among(char byte, const char *letters)
{
    unsigned set = 0;
#pragma GCC unroll 26
    for (size_t i = 0; i < strlen(letters); i++)
        set |= 1u << (letters[i] - 'a');
    const unsigned letter = (unsigned)(byte | 0x20) - 'a';
    return letter < 26 && (set >> letter & 1);
}

typedef struct {
    char text[32];
} CountText;

/* 127057 as "127,057". */
CountText text_count(uint64_t count);

static inline const char *text_plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}
