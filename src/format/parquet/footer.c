#include "format/parquet/footer.h"

#include "base/io.h"

#include <errno.h>
#include <sys/sendfile.h>
#include <unistd.h>

/* In Thrift's compact protocol, a LogicalType of TIME or TIMESTAMP is its own byte, isAdjustedToUTC, and the unit. */
enum { TIME_FIELD = 0x7c, TIMESTAMP_FIELD = 0x8c, FLAG_TRUE = 0x11, FLAG_FALSE = 0x12 };
static const unsigned char UNIT_OF_NANOSECONDS[] = {0x1c, 0x3c, 0, 0, 0, 0};

/* A file ends in its footer, the footer's size and "PAR1". */
enum { ENDING_SIZE = 8, COPY_BYTES = 1 << 30 };

bool nano_fields_are_plain(NanoFields nanos)
{
    for (size_t i = 0; i < nanos.count; i++)
        if (nanos.fields[i].is_time_of_day || nanos.fields[i].in_utc)
            return false;
    return true;
}

static bool is_nano_type(const unsigned char *at)
{
    return (at[0] == TIME_FIELD || at[0] == TIMESTAMP_FIELD) && (at[1] == FLAG_TRUE || at[1] == FLAG_FALSE) &&
           memcmp(at + 2, UNIT_OF_NANOSECONDS, sizeof UNIT_OF_NANOSECONDS) == 0;
}

bool footer_set_nanos(int fd, NanoFields nanos)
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
    for (size_t at = 0; found < nanos.count && at + 2 + sizeof UNIT_OF_NANOSECONDS <= size; at++) {
        if (is_nano_type(footer + at)) {
            const NanoField field = nanos.fields[found++];
            footer[at] = field.is_time_of_day ? TIME_FIELD : TIMESTAMP_FIELD;
            footer[at + 1] = field.in_utc ? FLAG_TRUE : FLAG_FALSE;
        }
    }
    errno = EBADMSG;
    return found == nanos.count && pwrite(fd, footer, size, end - size) == size;
}

int footer_copy_with_plain_nanos(int fd, size_t count)
{
    const int copy = io_nameless_file();
    if (copy < 0)
        return -1;
    off_t offset = 0;
    ssize_t sent = 0;
    while ((sent = sendfile(copy, fd, &offset, COPY_BYTES)) > 0)
        ;
    g_autofree NanoField *plain = g_new0(NanoField, count);
    if (sent == 0 && footer_set_nanos(copy, (NanoFields){plain, count}))
        return copy;
    const int error = errno;
    close(copy);
    errno = error;
    return -1;
}
