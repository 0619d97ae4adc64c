/* Any bytes are either a lesson or refused with an error. */
#include "lesson/lesson.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(Problems) problems = problems_new();
    g_autoptr(Lesson) lesson = lesson_parse((Slice){(const char *)data, size}, "fuzz.lesson", problems);
    if ((lesson == NULL) != (problems_error(problems) != NULL))
        abort();
    return 0;
}
