#include "format/csv/kernels.h"

#ifdef __x86_64__
#include "format/csv/parity_clmul.h"

#define KERNEL_TARGET __attribute__((target("avx2,bmi,bmi2,popcnt,pclmul")))

typedef struct {
    __m256i low, high;
} Word;

KERNEL_TARGET static inline Word word_load(const char *data)
{
    return (Word){_mm256_loadu_si256((const __m256i *)data), _mm256_loadu_si256((const __m256i *)data + 1)};
}

KERNEL_TARGET static inline uint64_t word_high(Word word)
{
    return (uint32_t)_mm256_movemask_epi8(word.low) | (uint64_t)(uint32_t)_mm256_movemask_epi8(word.high) << 32;
}

KERNEL_TARGET static inline uint64_t word_equal(Word word, char byte)
{
    const __m256i wanted = _mm256_set1_epi8(byte);
    return word_high((Word){_mm256_cmpeq_epi8(word.low, wanted), _mm256_cmpeq_epi8(word.high, wanted)});
}

KERNEL_TARGET static inline uint64_t word_from(Word word, unsigned char byte)
{
    const __m256i excess = _mm256_set1_epi8((char)(byte - 0x80));
    return word_high((Word){_mm256_subs_epu8(word.low, excess), _mm256_subs_epu8(word.high, excess)});
}

#include "format/csv/kernel.h"

static bool is_supported(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("pclmul");
}

const Kernel avx2_kernel = {"avx2", is_supported, kernel_cut, kernel_index, kernel_measure};
#endif
