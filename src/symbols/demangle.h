/* C++ and Rust names as their authors wrote them. */
#pragma once

#include <stdbool.h>

bool looks_mangled(const char *name);

/* Returns the demangled name as a new string. The name is unchanged if it is not mangled. With
 * HAVE_DEMANGLE_CALLBACK, it is also unchanged if the result would exceed LIMIT_NAME_BYTES. */
char *demangle(const char *name);
