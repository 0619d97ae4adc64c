#include "format/format.h"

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



const Format parquet_format = {"parquet", (const char *const[]){".parquet", NULL}, TYPING_FULL, true, .open_reader = no_reader, .open_writer = no_writer};
