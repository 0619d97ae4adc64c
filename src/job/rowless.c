#include "job/rowless.h"

#include "survey/findings.h"

static ReadStatus fetch(Reader *reader G_GNUC_UNUSED, Batch *batch G_GNUC_UNUSED, Problems *problems G_GNUC_UNUSED)
{
    return READ_END;
}

static void close_reader(Reader *reader)
{
    g_free(reader);
}

static Reader *open_reader(const ReadRequest *request G_GNUC_UNUSED, Shape *shape G_GNUC_UNUSED,
                           Problems *problems G_GNUC_UNUSED)
{
    static const ReaderOps ops = {.fetch = fetch, .close = close_reader};
    return g_memdup2(&(Reader){&ops}, sizeof(Reader));
}

static const Format rowless_format = {.name = "loaded", .open_reader = open_reader};

Input *rowless_input(const Input *listed, const Progress *progress)
{
    g_autoptr(Input) sampled = input_sample(listed, true, progress);
    if (sampled->state == INPUT_FAILED)
        return g_steal_pointer(&sampled);
    Input *rowless = findings_begin(sampled, NULL);
    rowless->state = INPUT_COUNTED;
    g_ptr_array_set_size(rowless->problems, 0);
    input_own_facts(rowless);
    for (size_t column = 0; column < rowless->width; column++)
        rowless->facts[column].proved = WATCH_DIGITS;
    location_unref(rowless->location);
    rowless->location = location_new(listed->location->path, listed->location->shown);
    rowless->location->table = g_strdup(listed->location->table);
    rowless->location->format = &rowless_format;
    return rowless;
}

bool input_is_rowless(const Input *input)
{
    return input->location->format == &rowless_format;
}
