/* The commands that open the screen. Like those of cli/commands.h, each takes its command line as a recipe. */
#pragma once

#include "cli/commands.h"

ExitStatus command_screen(const Recipe *arguments);
ExitStatus command_edit(const Recipe *arguments);
ExitStatus command_learn(const Recipe *arguments);
