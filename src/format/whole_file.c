#include "format/whole_file.h"

#include "input/spool.h"
#include "input/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { COPY_BLOCK = 256 << 10 };

FdPath fd_path(int fd)
{
    FdPath path;
    g_snprintf(path.text, sizeof path.text, "/dev/fd/%d", fd);
    return path;
}

int nameless_file_open(void)
{
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "rowstack-XXXXXX", NULL);
    const int fd = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    if (fd >= 0)
        unlink(path);
    return fd;
}

bool fd_write_all(int fd, Slice bytes)
{
    while (bytes.size > 0) {
        const ssize_t written = write(fd, bytes.data, bytes.size);
        if (written < 0 && errno != EINTR)
            return false;
        if (written > 0)
            bytes = (Slice){bytes.data + written, bytes.size - (size_t)written};
    }
    return true;
}

static bool unpack_into(int fd, const Location *location, const Progress *progress, Problems *problems)
{
    g_autoptr(Stream) stream = stream_open(location, (StreamOptions){.progress = progress}, problems);
    g_autofree char *block = g_malloc(COPY_BLOCK);
    ssize_t got = -1;
    while (stream && (got = stream_fill(stream, block, COPY_BLOCK, problems)) > 0)
        if (!fd_write_all(fd, (Slice){block, (size_t)got}))
            return problems_fail_errno(problems, location->shown, "unpack it into a temporary file");
    return got == 0;
}

int whole_file_open(const Location *location, const Progress *progress, Problems *problems)
{
    const bool is_packed = location->compression != COMPRESSION_NONE;
    int fd = -1;
    if (is_packed)
        fd = nameless_file_open();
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
