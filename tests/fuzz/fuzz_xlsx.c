/* The input is a workbook's parts with a form feed between them. They are zipped here, so every checksum is right. */
#include "base/io.h"
#include "tests/fuzz/read_file.h"

#include <sys/mman.h>
#include <unistd.h>
#include <zip.h>

/* With what stands for each part that the input does not reach. */
static const struct {
    const char *name, *usual;
} PARTS[] = {
    {"sheet.xml", ""},
    {"strings.xml", "<sst><si><t>a</t></si></sst>"},
    {"styles.xml", "<styleSheet><cellXfs><xf/><xf numFmtId='22'/></cellXfs></styleSheet>"},
    {"book.xml", "<workbook><sheets><sheet name='S' r:id='a'/></sheets></workbook>"},
    {"_rels/book.xml.rels", "<R><Relationship Id='a' Type='worksheet' Target='sheet.xml'/>"
                            "<Relationship Id='b' Type='sharedStrings' Target='strings.xml'/>"
                            "<Relationship Id='c' Type='styles' Target='styles.xml'/></R>"},
    {"_rels/.rels", "<R><Relationship Id='a' Type='officeDocument' Target='book.xml'/></R>"},
};

static void add_parts(zip_t *zip, const char *at, const char *end)
{
    for (size_t i = 0; i < G_N_ELEMENTS(PARTS); i++) {
        const char *mark = at < end ? memchr(at, '\f', (size_t)(end - at)) : NULL;
        const Slice part = at < end ? (Slice){at, (size_t)((mark ? mark : end) - at)} : slice_of(PARTS[i].usual);
        zip_file_add(zip, PARTS[i].name, zip_source_buffer(zip, part.data, part.size, false), 0);
        zip_set_file_compression(zip, i, ZIP_CM_STORE, 0);
        at = mark ? mark + 1 : end;
    }
}

static void write_workbook(int fd, Slice input)
{
    zip_source_t *memory = zip_source_buffer_create(NULL, 0, false, NULL);
    zip_t *zip = zip_open_from_source(memory, ZIP_TRUNCATE, NULL);
    zip_source_keep(memory);
    add_parts(zip, input.data, input.data + input.size);
    zip_close(zip);
    zip_source_open(memory);
    char piece[4096];
    for (zip_int64_t got = 0; (got = zip_source_read(memory, piece, sizeof piece)) > 0;)
        io_write_all(fd, (Slice){piece, (size_t)got}, NULL);
    zip_source_free(memory);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const int fd = memfd_create("fuzzed", 0);
    write_workbook(fd, (Slice){(const char *)data, size});
    read_file(&xlsx_format, fd, size % 256);
    close(fd);
    return 0;
}
