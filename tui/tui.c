#include "tui/tui.h"

#include "cli/print.h"

ExitStatus command_screen(const Recipe *arguments G_GNUC_UNUSED)
{
    return print_usage_error("the screen is not built yet");
}

ExitStatus command_edit(const Recipe *arguments)
{
    return command_screen(arguments);
}
