#include "format/csv/kernels.h"

#ifdef __x86_64__
#include "format/csv/parity_clmul.h"

#define KERNEL_TARGET __attribute__((target("avx512f,avx512bw,avx512vl,avx512vbmi2,bmi,bmi2,popcnt,pclmul")))
#define KERNEL_HAS_FLATTEN

typedef __m512i Word;

KERNEL_TARGET static inline Word word_load(const char *data)
{
    return _mm512_loadu_si512(data);
}

KERNEL_TARGET static inline uint64_t word_high(Word word)
{
    return _mm512_movepi8_mask(word);
}

KERNEL_TARGET static inline uint64_t word_equal(Word word, char byte)
{
    return _mm512_cmpeq_epi8_mask(word, _mm512_set1_epi8(byte));
}

KERNEL_TARGET static inline uint64_t word_from(Word word, unsigned char byte)
{
    return _mm512_cmpge_epu8_mask(word, _mm512_set1_epi8((char)byte));
}

KERNEL_TARGET static inline void put_places(__m128i places, uint32_t base, uint32_t *out)
{
    _mm512_storeu_si512(out, _mm512_add_epi32(_mm512_cvtepu8_epi32(places), _mm512_set1_epi32((int)base)));
}

/* A place in the word and its two flags fit one byte. */
KERNEL_TARGET static inline void mask_flatten(uint64_t ends, uint64_t quoted, uint64_t needs_quotes, uint32_t at,
                                              uint32_t *out)
{
    const __m512i all_places =
        _mm512_set_epi64(0x3f3e3d3c3b3a3938, 0x3736353433323130, 0x2f2e2d2c2b2a2928, 0x2726252423222120,
                         0x1f1e1d1c1b1a1918, 0x1716151413121110, 0x0f0e0d0c0b0a0908, 0x0706050403020100);
    __m512i places = _mm512_slli_epi64(all_places, END_FLAG_BITS);
    places = _mm512_mask_add_epi8(places, quoted, places, _mm512_set1_epi8(END_QUOTED));
    places = _mm512_mask_add_epi8(places, needs_quotes, places, _mm512_set1_epi8(END_NEEDS_QUOTES));
    places = _mm512_maskz_compress_epi8(ends, places);
    const uint32_t base = at << END_FLAG_BITS;
    put_places(_mm512_castsi512_si128(places), base, out);
    put_places(_mm512_extracti32x4_epi32(places, 1), base, out + 16);
    if (__builtin_popcountll(ends) > 32) {
        put_places(_mm512_extracti32x4_epi32(places, 2), base, out + 32);
        put_places(_mm512_extracti32x4_epi32(places, 3), base, out + 48);
    }
}

#include "format/csv/kernel.h"

static bool is_supported(void)
{
    return __builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512bw") &&
           __builtin_cpu_supports("avx512vl");
}

const Kernel avx512_kernel = {"avx512", is_supported, kernel_cut, kernel_index, kernel_measure};
#endif
