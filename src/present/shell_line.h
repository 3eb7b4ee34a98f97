/* A command as it would be typed into a POSIX shell. */
#pragma once

#include "base/path.h"

/* Returns a new string with "proftree" and the arguments, quoted where they need it. */
char *shell_line(const path_list *arguments);
