#include "cli/print.h"
#include "import/alteryx.h"

ExitStatus command_import(const Recipe *arguments)
{
    const char *path = recipe_text(arguments, OPT_INPUTS);
    g_autoptr(Problems) problems = problems_new();
    g_autoptr(GError) error = NULL;
    g_autofree char *workflow = NULL;
    size_t size = 0;
    if (!g_file_get_contents(path, &workflow, &size, &error)) {
        problems_fail(problems, NULL, "%s", error->message);
        return print_refusal(problems);
    }
    g_autofree char *recipe = alteryx_import((Slice){workflow, size}, path, recipe_text(arguments, OPT_TOOL), problems);
    if (!recipe)
        return print_refusal(problems);
    print_problems(problems);
    return print_output(recipe);
}
