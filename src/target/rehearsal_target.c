/* The target of `check`: files are written to the null device, and a table's rows are only vetted. */
#include "target/disk.h"
#include "target/file_writer.h"
#include "target/table_writer.h"

#include <unistd.h>

#define NULL_DEVICE "/dev/null"

typedef struct {
    Target base;
    int fd;
} RehearsalTarget;

static bool rehearsal_claim(Target *target, Problems *problems)
{
    RehearsalTarget *rehearsal = (RehearsalTarget *)target;
    rehearsal->fd = disk_open_stream(NULL_DEVICE);
    return rehearsal->fd >= 0 || problems_fail_errno(problems, NULL_DEVICE, "write");
}

static Writer *rehearsal_begin(Target *target, const Plan *plan, Problems *problems)
{
    if (target->destination->location->format->is_database)
        return table_writer_new(target, plan, NULL, problems);
    return file_writer_open(target, plan, ((RehearsalTarget *)target)->fd, NULL_DEVICE, problems);
}

static void rehearsal_release(Target *target)
{
    const RehearsalTarget *rehearsal = (RehearsalTarget *)target;
    if (rehearsal->fd >= 0)
        close(rehearsal->fd);
}

const TargetKind rehearsal_target = {
    .size = sizeof(RehearsalTarget),
    .claim = rehearsal_claim,
    .begin = rehearsal_begin,
    .release = rehearsal_release,
};
