/* Binary floating point as the shortest text that reads back as the same number. */
#pragma once

#include "base/buffer.h"

/* Appends 3, 0.1, 1e+21, 1.5e-07, NaN, Infinity or -Infinity. */
void real_write_double(double value, Buffer *out);
void real_write_float(float value, Buffer *out);
