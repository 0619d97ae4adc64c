/* Searches in short texts, eight bytes at a time. They read up to seven bytes past the end, so the text must lie in a
 * Buffer. */
#pragma once

#include "base/buffer.h"

#include <stdint.h>

/* The first `size` bytes, at most eight, lowest first and zero above. */
static inline uint64_t bytes_load(const char *data, size_t size)
{
    uint64_t word;
    memcpy(&word, data, sizeof word);
    word = GUINT64_FROM_LE(word);
    return size >= sizeof word ? word : word & ((UINT64_C(1) << (8 * size)) - 1);
}

static inline uint64_t bytes_repeat(unsigned char byte)
{
    return UINT64_C(0x0101010101010101) * byte;
}

/* The top bit of each byte, side by side. */
static inline unsigned bytes_top_bits(uint64_t word)
{
    return (unsigned)(((word & bytes_repeat(0x80)) * UINT64_C(0x0002040810204081)) >> 56);
}

/* Not zero if any byte of the word is `byte`. */
static inline uint64_t bytes_match(uint64_t word, char byte)
{
    const uint64_t difference = word ^ bytes_repeat((unsigned char)byte);
    return (difference - bytes_repeat(1)) & ~difference & bytes_repeat(0x80);
}

static inline bool bytes_contain(Slice text, char byte)
{
    uint64_t found = 0;
    for (size_t i = 0; i < text.size; i += sizeof found)
        found |= bytes_match(bytes_load(text.data + i, text.size - i), byte);
    return found != 0;
}
