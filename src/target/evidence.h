/* Lets a later process tell whether a draft was renamed into place. */
#pragma once

#include "target/target.h"

/* `draft` is about to become the file `name` of a folder, or with "" the target itself. `witness`, named in the same
 * way, is the file that stays as it is now unless someone rewrites the target; it need not exist. The caller frees the
 * result. */
char *evidence_of_rename(const Location *target, const char *draft, const char *name, const char *witness,
                         Problems *problems);
/* Yes if the file starts with the draft's bytes, which later appends keep; no if the witness is unchanged. */
Landed evidence_landed(const Destination *destination, const char *evidence, Problems *problems);
