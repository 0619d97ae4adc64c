/* Text as a JSON string. */
#pragma once

#include "base/buffer.h"

/* Appends valid UTF-8, which must not lie in `out`, in quotes and with the escapes that JSON needs. */
void json_string_write(Slice text, Buffer *out);
