#include "format/csv/kernels.h"

#ifdef __x86_64__
#include <emmintrin.h>

#define KERNEL_TARGET

typedef struct {
    __m128i a, b, c, d;
} Word;

static inline Word word_load(const char *data)
{
    const __m128i *parts = (const __m128i *)data;
    return (Word){_mm_loadu_si128(parts), _mm_loadu_si128(parts + 1), _mm_loadu_si128(parts + 2),
                  _mm_loadu_si128(parts + 3)};
}

static inline uint64_t word_high(Word word)
{
    return (uint64_t)_mm_movemask_epi8(word.a) | (uint64_t)_mm_movemask_epi8(word.b) << 16 |
           (uint64_t)_mm_movemask_epi8(word.c) << 32 | (uint64_t)_mm_movemask_epi8(word.d) << 48;
}

static inline uint64_t word_equal(Word word, char byte)
{
    const __m128i wanted = _mm_set1_epi8(byte);
    return word_high((Word){_mm_cmpeq_epi8(word.a, wanted), _mm_cmpeq_epi8(word.b, wanted),
                            _mm_cmpeq_epi8(word.c, wanted), _mm_cmpeq_epi8(word.d, wanted)});
}

static inline uint64_t word_from(Word word, unsigned char byte)
{
    const __m128i excess = _mm_set1_epi8((char)(byte - 0x80));
    return word_high((Word){_mm_subs_epu8(word.a, excess), _mm_subs_epu8(word.b, excess), _mm_subs_epu8(word.c, excess),
                            _mm_subs_epu8(word.d, excess)});
}

#include "format/csv/kernel.h"

const Kernel sse2_kernel = {"sse2", NULL, kernel_cut, kernel_index, kernel_measure};
#endif
