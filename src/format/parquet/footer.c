#include "format/parquet/footer.h"


#include "base/io.h"

#include <errno.h>
#include <sys/sendfile.h>
#include <unistd.h>

/* In Thrift's compact protocol, a LogicalType of TIMESTAMP is this byte, isAdjustedToUTC, and the unit. */
enum { TIMESTAMP_FIELD = 0x8c, FLAG_TRUE = 0x11, FLAG_FALSE = 0x12 };
static const unsigned char UNIT_OF_NANOSECONDS[] = {0x1c, 0x3c, 0, 0, 0, 0};

/* A file ends in its footer, the footer's size and "PAR1". */
enum { ENDING_SIZE = 8, COPY_BYTES = 1 << 30 };

bool footer_set_zones(int fd, const bool *in_utc, size_t count)
{
    const off_t end = lseek(fd, -ENDING_SIZE, SEEK_END);
    uint32_t size = 0;
    if (end < 0 || pread(fd, &size, sizeof size, end) != sizeof size)
        return false;
    size = (uint32_t)MIN(GUINT32_FROM_LE(size), end);
    g_autofree unsigned char *footer = g_malloc(size);
    if (pread(fd, footer, size, end - size) != size)
        return false;
    // The schema comes first, and none of its names can hold these bytes.
    size_t found = 0;
    for (size_t at = 0; found < count && at + 2 + sizeof UNIT_OF_NANOSECONDS <= size; at++)
        if (footer[at] == TIMESTAMP_FIELD && (footer[at + 1] == FLAG_TRUE || footer[at + 1] == FLAG_FALSE) &&
            memcmp(footer + at + 2, UNIT_OF_NANOSECONDS, sizeof UNIT_OF_NANOSECONDS) == 0)
            footer[at + 1] = in_utc[found++] ? FLAG_TRUE : FLAG_FALSE;
    errno = EBADMSG;
    return found == count && pwrite(fd, footer, size, end - size) == size;
}

int footer_copy_without_zones(int fd, size_t count)
{
    const int copy = io_nameless_file();
    if (copy < 0)
        return -1;
    off_t offset = 0;
    ssize_t sent = 0;
    while ((sent = sendfile(copy, fd, &offset, COPY_BYTES)) > 0)
        ;
    g_autofree bool *none = g_new0(bool, count);
    if (sent == 0 && footer_set_zones(copy, none, count))
        return copy;
    const int error = errno;
    close(copy);
    errno = error;
    return -1;
}
