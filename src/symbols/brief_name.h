/* C++ names as perf prints them. */
#pragma once

/* Returns a new string: the demangled name without parameters or return type, so overloads share
 * one name. */
char *demangle_briefly(const char *name);
