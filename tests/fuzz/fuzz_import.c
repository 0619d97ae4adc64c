/* Any bytes either give a recipe that loads, or are refused with an error. */
#include "import/alteryx.h"
#include "recipe/yaml.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(Problems) problems = problems_new();
    g_autofree char *yaml = alteryx_import((Slice){(const char *)data, size}, "fuzz.yxmd", NULL, problems);
    if ((yaml == NULL) != (problems_error(problems) != NULL))
        abort();
    g_autoptr(Recipe) recipe = yaml ? recipe_from_yaml(slice_of(yaml), "fuzz.yaml", problems) : NULL;
    if (yaml && !recipe)
        abort();
    return 0;
}
