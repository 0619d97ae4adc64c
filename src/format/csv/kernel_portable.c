/* Eight bytes at a time, in ordinary registers. */
#include "base/bytes.h"
#include "format/csv/kernels.h"

#define KERNEL_TARGET

enum { PARTS = 8 };

typedef struct {
    uint64_t parts[PARTS];
} Word;

static inline Word word_load(const char *data)
{
    Word word;
    for (size_t i = 0; i < PARTS; i++)
        word.parts[i] = bytes_load(data + 8 * i, 8);
    return word;
}

static inline uint64_t word_high(Word word)
{
    uint64_t mask = 0;
    for (size_t i = 0; i < PARTS; i++)
        mask |= (uint64_t)bytes_top_bits(word.parts[i]) << (8 * i);
    return mask;
}

static inline uint64_t word_equal(Word word, char byte)
{
    for (size_t i = 0; i < PARTS; i++) {
        const uint64_t difference = word.parts[i] ^ bytes_repeat((unsigned char)byte);
        word.parts[i] = ~(((difference & bytes_repeat(0x7f)) + bytes_repeat(0x7f)) | difference);
    }
    return word_high(word);
}

static inline uint64_t word_from(Word word, unsigned char byte)
{
    for (size_t i = 0; i < PARTS; i++)
        word.parts[i] &= (word.parts[i] & bytes_repeat(0x7f)) + bytes_repeat((unsigned char)(0x100 - byte));
    return word_high(word);
}

#include "format/csv/kernel.h"

const Kernel portable_kernel = {"portable", NULL, kernel_cut, kernel_index, kernel_measure};
