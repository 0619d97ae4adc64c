/* Upsert for files and folders. The new rows are held in memory; the old ones stream past them at the end. */
#pragma once

#include "target/target_kind.h"

/* Takes `inner`, which writes the new file. */
Writer *file_upsert_new(Target *target, const Plan *plan, Writer *inner);
