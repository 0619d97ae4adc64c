/* xxHash, compiled into its callers. */
#pragma once

#include "base/buffer.h"

#include <stdint.h>

#ifndef __clang_analyzer__
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

/* Chain calls through `seed`. */
static inline uint64_t hash_bytes(Slice bytes, uint64_t seed)
{
    return XXH3_64bits_withSeed(bytes.data, bytes.size, seed);
}
