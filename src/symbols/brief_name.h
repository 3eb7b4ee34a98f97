/* C++ names as perf prints them. */
#pragma once

/* A new string: demangled, but without parameters or return type, so that overloads are one. */
char *demangle_briefly(const char *name);
