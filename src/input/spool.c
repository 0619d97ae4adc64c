#include "input/spool.h"

#include "base/io.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DRAIN_SIZE = 1 << 16, CANCEL_CHECK_US = 100 * 1000 };

struct Spool {
    char *path;
    GMutex lock;
    GCond freed;
    bool is_busy; /* a thread is reading the pipe; what is kept can be read meanwhile */
    int pipe, file;
    _Atomic uint64_t kept; /* bytes in the file */
    uint64_t taken;        /* from the pipe */
    bool ended;
};

Spool *spool_new(const char *path)
{
    Spool *spool = g_atomic_rc_box_new0(Spool);
    spool->path = g_strdup(path);
    spool->pipe = spool->file = -1;
    g_mutex_init(&spool->lock);
    g_cond_init(&spool->freed);
    return spool;
}

Spool *spool_ref(Spool *spool)
{
    return g_atomic_rc_box_acquire(spool);
}

static void spool_clear(gpointer data)
{
    Spool *spool = data;
    if (spool->pipe >= 0)
        close(spool->pipe);
    if (spool->file >= 0)
        close(spool->file);
    g_mutex_clear(&spool->lock);
    g_cond_clear(&spool->freed);
    g_free(spool->path);
}

void spool_unref(Spool *spool)
{
    if (spool)
        g_atomic_rc_box_release_full(spool, spool_clear);
}

static bool open_ends(Spool *spool)
{
    if (spool->pipe < 0)
        spool->pipe = strcmp(spool->path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                                    : open(spool->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (spool->pipe < 0)
        return false;
    struct stat status;
    if (fstat(spool->pipe, &status) == 0 && S_ISREG(status.st_mode) && lseek(spool->pipe, 0, SEEK_CUR) == 0) {
        // Redirected from a file, which is its own copy.
        spool->file = fcntl(spool->pipe, F_DUPFD_CLOEXEC, 0);
        spool->kept = spool->taken = (uint64_t)status.st_size;
        spool->ended = true;
    } else {
        io_widen_pipe(spool->pipe);
        spool->file = io_nameless_file();
    }
    return spool->file >= 0;
}

static ssize_t take_from_pipe(Spool *spool, char *into, size_t size, bool keep, const Progress *progress)
{
    if (spool->ended)
        return 0;
    const ssize_t count = io_read_patiently(spool->pipe, into, size, progress);
    if (count <= 0) {
        spool->ended = count == 0;
        return count;
    }
    keep = keep && spool->kept == spool->taken;
    spool->taken += (uint64_t)count;
    if (keep && !io_write_all(spool->file, (Slice){into, (size_t)count}, progress))
        return -1;
    if (keep)
        spool->kept = spool->taken;
    return count;
}

/* Waits until the pipe is this thread's, or the wait is over for another reason. */
static bool claim_pipe(Spool *spool, uint64_t offset, const Progress *progress)
{
    g_mutex_lock(&spool->lock);
    while (spool->is_busy && offset >= spool->kept && !progress_cancelled(progress))
        g_cond_wait_until(&spool->freed, &spool->lock, g_get_monotonic_time() + CANCEL_CHECK_US);
    const bool is_claimed = !spool->is_busy;
    spool->is_busy = true;
    g_mutex_unlock(&spool->lock);
    return is_claimed;
}

static void release_pipe(Spool *spool)
{
    const int error = errno;
    g_mutex_lock(&spool->lock);
    spool->is_busy = false;
    g_cond_broadcast(&spool->freed);
    g_mutex_unlock(&spool->lock);
    errno = error;
}

static ssize_t read_kept(const Spool *spool, char *into, size_t size, uint64_t offset, int error_if_lacking)
{
    const uint64_t kept = spool->kept;
    if (offset < kept)
        return pread(spool->file, into, MIN(size, kept - offset), (off_t)offset);
    errno = error_if_lacking;
    return -1;
}

ssize_t spool_read(Spool *spool, char *into, size_t size, uint64_t offset, bool keep, const Progress *progress)
{
    if (offset < spool->kept || !claim_pipe(spool, offset, progress))
        return read_kept(spool, into, size, offset, ECANCELED);
    ssize_t count = -1;
    if (spool->file >= 0 || open_ends(spool))
        count = offset == spool->taken ? take_from_pipe(spool, into, size, keep, progress)
                                       : read_kept(spool, into, size, offset, ESPIPE);
    release_pipe(spool);
    return count;
}

int spool_drain(Spool *spool, const Progress *progress)
{
    g_autofree char *block = g_malloc(DRAIN_SIZE);
    ssize_t count = 0;
    do
        count = spool_read(spool, block, DRAIN_SIZE, spool->kept, true, progress);
    while (count > 0);
    return count < 0 ? -1 : spool->file;
}
