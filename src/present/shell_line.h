/* A command as it would be typed into a POSIX shell. */
#pragma once

#include "base/array.h"

/* Returns a new string with "proftree" and the arguments, quoted where they need it. */
char *shell_line(const string_list *arguments);
