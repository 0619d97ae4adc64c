/* The scanner's kernel, written once. Text is taken in words of 64 bytes, and a mask has a bit for each byte.
 *
 * The file that includes this defines:
 *   KERNEL_TARGET                 the attribute that allows its instructions
 *   Word, word_load(data)
 *   word_equal(word, byte)        the mask of bytes that are `byte`
 *   word_from(word, byte)         of those that are `byte` or more, for a byte of 0x81 and up
 *   word_high(word)               of those that are 0x80 or more
 * and, with KERNEL_HAS_PARITY or KERNEL_HAS_FLATTEN, its own mask_parity or mask_flatten. */
#pragma once

#include "format/csv/scan.h"

enum { WORD_SIZE = 64, MEASURE_STEP = 16 };

#ifndef KERNEL_HAS_PARITY
/* Bit i tells whether an odd number of the bits up to i are set. */
KERNEL_TARGET static inline uint64_t mask_parity(uint64_t mask)
{
    for (unsigned shift = 1; shift < WORD_SIZE; shift *= 2)
        mask ^= mask << shift;
    return mask;
}
#endif

KERNEL_TARGET static inline size_t mask_count(uint64_t mask)
{
    return (size_t)__builtin_popcountll(mask);
}

#ifndef KERNEL_HAS_FLATTEN
/* Writes `base` plus the place of each bit. Goes on to a multiple of eight, which is cheaper than a branch for each. */
KERNEL_TARGET static inline void mask_flatten(uint64_t mask, uint32_t base, uint32_t *out)
{
    do {
#pragma GCC unroll 8
        for (unsigned i = 0; i < 8; i++) {
            *out++ = base + (uint32_t)(mask ? __builtin_ctzll(mask) : WORD_SIZE);
            mask &= mask - 1;
        }
    } while (mask);
}
#endif

/* The mask of the bytes that follow those of `mask`, given the previous word's. */
static inline uint64_t mask_after(uint64_t mask, uint64_t previous, unsigned distance)
{
    return mask << distance | previous >> (WORD_SIZE - distance);
}

static inline uint64_t mask_first(size_t count)
{
    return count >= WORD_SIZE ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

static inline uint64_t mask_below_lowest(uint64_t mask)
{
    return ~mask & (mask - 1);
}

/* All ones if the last bit is set. */
static inline uint64_t mask_carry(uint64_t mask)
{
    return 0 - (mask >> (WORD_SIZE - 1));
}

static inline bool starts_field(const char *text, size_t at, Dialect dialect)
{
    if (at == 0)
        return true;
    const char before = text[at - 1];
    return before == dialect.delimiter || before == '\n' || before == '\r' ||
           (dialect.spaced && before == ' ' && at >= 2 && text[at - 2] == dialect.delimiter);
}

KERNEL_TARGET static Cut kernel_cut(Slice text, Dialect dialect)
{
    uint64_t lines = 0, previous_cr = 0, previous_closes = 0, inside = 0, last_ends = 0;
    size_t last_word = 0;
    for (size_t at = 0; at < text.size; at += WORD_SIZE) {
        const Word word = word_load(text.data + at);
        const uint64_t valid = mask_first(text.size - at);
        const uint64_t cr = word_equal(word, '\r') & valid, lf = word_equal(word, '\n') & valid;
        uint64_t quotes = word_equal(word, dialect.quote) & valid;
        lines += mask_count(cr | (lf & ~mask_after(cr, previous_cr, 1)));
        previous_cr = cr;

        uint64_t closes = 0;
        if (quotes) {
            uint64_t edges = (word_equal(word, dialect.delimiter) | cr | lf) << 1, quoted = 0;
            for (;;) {
                quoted = mask_parity(quotes) ^ inside;
                closes = quotes & ~quoted;
                const uint64_t doubtful = quotes & quoted & ~(edges | mask_after(closes, previous_closes, 1));
                if (G_LIKELY(!doubtful))
                    break;
                const uint64_t first = doubtful & (0 - doubtful);
                if (starts_field(text.data, at + (size_t)__builtin_ctzll(first), dialect))
                    edges |= first;
                else
                    quotes ^= first;
            }
            inside = quoted;
        }
        const uint64_t ends = (cr | lf) & ~inside;
        last_word = ends ? at : last_word;
        last_ends = ends ? ends : last_ends;
        inside = mask_carry(inside);
        previous_closes = closes;
    }
    return (Cut){last_ends ? last_word + WORD_SIZE - (size_t)__builtin_clzll(last_ends) : 0, lines};
}

/* The previous word's bytes that start a character of at least two, three and four bytes, and those with a narrow
 * second. */
typedef struct {
    uint64_t two, three, four, e0, ed, f0, f4;
} Leads;

/* The mask of bytes at which the text stops being UTF-8. */
KERNEL_TARGET static inline uint64_t utf8_faults(Word word, uint64_t high, Leads *leads)
{
    const Leads before = *leads;
    const uint64_t from_90 = word_from(word, 0x90), from_a0 = word_from(word, 0xa0);
    *leads =
        (Leads){word_from(word, 0xc2),    word_from(word, 0xe0),    word_from(word, 0xf0),   word_equal(word, '\xe0'),
                word_equal(word, '\xed'), word_equal(word, '\xf0'), word_equal(word, '\xf4')};
    const uint64_t starts = word_from(word, 0xc0);
    const uint64_t expected = mask_after(leads->two, before.two, 1) | mask_after(leads->three, before.three, 2) |
                              mask_after(leads->four, before.four, 3);
    return (expected ^ (high & ~starts)) | (starts & ~leads->two) | word_from(word, 0xf5) |
           (mask_after(leads->e0, before.e0, 1) & ~from_a0) | (mask_after(leads->ed, before.ed, 1) & from_a0) |
           (mask_after(leads->f0, before.f0, 1) & ~from_90) | (mask_after(leads->f4, before.f4, 1) & from_90);
}

KERNEL_TARGET static void kernel_index(const char *text, uint32_t from, uint32_t to, Dialect dialect, Index *index)
{
    uint32_t *const all_ends = index->ends, *marked = index->marked;
    uint64_t previous_cr = 0, previous_edges = UINT64_MAX, previous_closes = 0, previous_high = 0, inside = 0;
    uint64_t any_quote = 0, any_cr = 0, any_escape = 0, any_inner_line = 0, faults = 0;
    Leads leads = {0};
    size_t count = 0, rows = 0;
    for (uint32_t at = from; at < to && !faults; at += WORD_SIZE) {
        const Word word = word_load(text + at);
        const uint64_t cr = word_equal(word, '\r'), breaks = cr | word_equal(word, '\n');
        const uint64_t edges = breaks | word_equal(word, dialect.delimiter);
        const uint64_t quotes = word_equal(word, dialect.quote), high = word_high(word);
        uint64_t ends = edges & ~(mask_after(cr, previous_cr, 1) & breaks & ~cr), special = 0;
        if (high | previous_high)
            faults = utf8_faults(word, high, &leads);
        // Once a window has shown a quote, more will come, at places that no branch can predict.
        any_quote |= quotes;
        if (any_quote) {
            const uint64_t quoted = mask_parity(quotes) ^ inside, opens = quotes & quoted, closes = quotes & ~quoted;
            const uint64_t after_close = mask_after(closes, previous_closes, 1);
            faults |=
                (opens & ~(mask_after(edges, previous_edges, 1) | after_close)) | (after_close & ~(edges | quotes));
            special = (edges & quoted) | (opens & after_close);
            any_escape |= opens & after_close;
            any_inner_line |= breaks & quoted;
            ends &= ~quoted;
            inside = mask_carry(quoted);
            previous_closes = closes;
        }
        if (G_UNLIKELY(faults || to - at < WORD_SIZE)) {
            faults &= mask_first(to - at);
            ends &= mask_first(to - at) & mask_below_lowest(faults);
        }
        for (; special; special &= special - 1)
            *marked++ = (uint32_t)(count + mask_count(ends & mask_below_lowest(special)));
        mask_flatten(ends, at, all_ends + count);
        count += mask_count(ends);
        rows += mask_count(ends & breaks);
        any_cr |= cr;
        previous_cr = cr;
        previous_edges = edges;
        previous_high = high;
    }
    *index = (Index){all_ends,  count,  rows,       index->marked,  (size_t)(marked - index->marked),
                     any_quote, any_cr, any_escape, any_inner_line, faults};
}

KERNEL_TARGET static void kernel_measure(const uint32_t *restrict ends, size_t count, Cell *restrict cells)
{
    for (size_t done = 0; done < count; done += MEASURE_STEP, ends += MEASURE_STEP, cells += MEASURE_STEP) {
        for (int i = 0; i < MEASURE_STEP; i++) {
            cells[i].start = ends[i - 1] + 1;
            cells[i].size = ends[i] - ends[i - 1] - 1;
        }
    }
}
