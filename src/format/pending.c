#include "format/format.h"
#include "format/xlsx/xlsx.h"

static Reader *no_reader(const ReadRequest *request, Shape *shape G_GNUC_UNUSED, Problems *problems)
{
    problems_fail(problems, request->location->shown, "this format cannot be read yet");
    return NULL;
}

static Writer *no_writer(const WriteRequest *request, Problems *problems)
{
    problems_fail(problems, request->location->shown, "this format cannot be written yet");
    return NULL;
}

GPtrArray *xlsx_sheet_names(const Location *workbook, Problems *problems)
{
    problems_fail(problems, workbook->shown, "this format cannot be read yet");
    return NULL;
}

bool xlsx_check_rewrite(const Location *target, bool keeps_sheet G_GNUC_UNUSED, Problems *problems)
{
    return xlsx_sheet_names(target, problems) != NULL;
}

const Format xlsx_format = {"xlsx", (const char *const[]){".xlsx", NULL}, TYPING_FULL, true, .open_reader = no_reader, .open_writer = no_writer};
const Format parquet_format = {"parquet", (const char *const[]){".parquet", NULL}, TYPING_FULL, true, .open_reader = no_reader, .open_writer = no_writer};
