#include "format/jsonl/jsonl.h"

const Format jsonl_format = {
    .name = "jsonl",
    .endings = (const char *const[]){".jsonl", NULL},
    .typing = TYPING_KINDS,
    .in_folders = true,
    .joins = true,
    .open_reader = jsonl_open_reader,
    .open_writer = jsonl_open_writer,
};
