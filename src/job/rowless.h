/* By position, the first input names the columns. It must go on doing so after --only-new has loaded its rows. */
#pragma once

#include "survey/input.h"

/* A stand-in for a listed input, with its columns and their kinds but no rows. Never NULL: see `state`. */
Input *rowless_input(const Input *listed, const Progress *progress);
bool input_is_rowless(const Input *input);
