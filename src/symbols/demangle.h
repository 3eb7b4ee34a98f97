/* C++ names as their authors wrote them. */
#pragma once

/* A new string: the name demangled, or unchanged if it is not a C++ one or grows past the limit. */
char *demangle(const char *name);
