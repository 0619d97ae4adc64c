/* Makes a fuzzer a test: it runs the inputs that are kept for it in corpus/. Under ./dev fuzz, libFuzzer has the main.
 */
#include "tests/support/support.h"

#include <errno.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#ifndef FUZZING
TEST(kept_inputs_do_no_harm)
{
    g_autofree char *folder =
        g_build_filename(SOURCE_DIR, "tests/fuzz/corpus", program_invocation_short_name + strlen("fuzz_"), NULL);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    assert_non_null(listing);
    size_t count = 0;
    for (const char *name; (name = g_dir_read_name(listing)); count++) {
        g_autofree char *path = g_build_filename(folder, name, NULL), *bytes = NULL;
        size_t size = 0;
        assert_true(g_file_get_contents(path, &bytes, &size, NULL));
        assert_int_equal(LLVMFuzzerTestOneInput((const uint8_t *)bytes, size), 0);
    }
    assert_true(count > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {SCRATCH_TEST(kept_inputs_do_no_harm)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
#endif
