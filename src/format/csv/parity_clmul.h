/* mask_parity for kernel.h, as a carry-less multiplication by all ones. */
#pragma once

#include <immintrin.h>
#include <stdint.h>

#define KERNEL_HAS_PARITY

__attribute__((target("pclmul"))) static inline uint64_t mask_parity(uint64_t mask)
{
    return (uint64_t)_mm_cvtsi128_si64(_mm_clmulepi64_si128(_mm_cvtsi64_si128((int64_t)mask), _mm_set1_epi8(-1), 0));
}
