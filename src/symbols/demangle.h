/* C++ and Rust names as their authors wrote them. */
#pragma once

#include <stdbool.h>

bool looks_mangled(const char *name);

/* A new string: the name demangled, or unchanged if it is not mangled or grows past the limit. */
char *demangle(const char *name);
