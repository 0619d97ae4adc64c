/* JSON Lines: one object to a line, whose keys are the columns. */
#pragma once

#include "format/format.h"

Reader *jsonl_open_reader(const ReadRequest *request, Shape *shape, Problems *problems);
Writer *jsonl_open_writer(const WriteRequest *request, Problems *problems);
