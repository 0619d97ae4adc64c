/* The kernels of this architecture. */
#pragma once

#include "format/csv/scan.h"

extern const Kernel portable_kernel;
#ifdef __x86_64__
extern const Kernel sse2_kernel, avx2_kernel, avx512_kernel;
#endif
