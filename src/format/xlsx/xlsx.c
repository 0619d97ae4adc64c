#include "format/xlsx/xlsx.h"

const Format xlsx_format = {
    .name = "xlsx",
    .endings = (const char *const[]){".xlsx", NULL},
    .typing = TYPING_FULL,
    .in_folders = true,
    .laid_out = true,
    .list_tables = xlsx_list_tables,
    .open_reader = xlsx_open_reader,
    .open_writer = xlsx_open_writer,
};
