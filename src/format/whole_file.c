#include "format/whole_file.h"

#include "base/io.h"
#include "input/spool.h"
#include "input/stream.h"

#include <fcntl.h>
#include <unistd.h>

enum { COPY_BLOCK = 256 << 10 };

FdPath fd_path(int fd)
{
    FdPath path;
    g_snprintf(path.text, sizeof path.text, "/dev/fd/%d", fd);
    return path;
}

static bool unpack_into(int fd, const Location *location, const Progress *progress, Problems *problems)
{
    g_autoptr(Stream) stream = stream_open(location, (StreamOptions){.progress = progress}, problems);
    g_autofree char *block = g_malloc(COPY_BLOCK);
    ssize_t got = -1;
    while (stream && (got = stream_fill(stream, block, COPY_BLOCK, problems)) > 0)
        if (!io_write_all(fd, (Slice){block, (size_t)got}, NULL))
            return problems_fail_errno(problems, location->shown, "unpack it into a temporary file");
    return got == 0;
}

int whole_file_open(const Location *location, const Progress *progress, Problems *problems)
{
    const bool is_packed = location->compression != COMPRESSION_NONE;
    int fd = -1;
    if (is_packed)
        fd = io_nameless_file();
    else if (!location->spool)
        fd = open(location->path, O_RDONLY | O_CLOEXEC);
    else if ((fd = spool_drain(location->spool, progress)) >= 0)
        fd = fcntl(fd, F_DUPFD_CLOEXEC, 0);

    if (fd < 0) {
        problems_fail_errno(problems, location->shown, is_packed ? "make a temporary file" : "open it");
    } else if (is_packed && !unpack_into(fd, location, progress, problems)) {
        close(fd);
        fd = -1;
    }
    return fd;
}

bool location_is_empty(const Location *location)
{
    return !location->spool && location->stamp.inode != 0 && location->stamp.size == 0;
}
