/* Matches names against the word lists of the tables in this folder. */
#pragma once

#include <stdbool.h>

/* Whether the whole name matches one of the list's words, which are separated by blanks. A * at
 * either end of a word matches any text, and a ~ matches a blank. The list may be NULL. */
bool words_match(const char *list, const char *name);

/* Returns a new string without parameters, template arguments, return type and leading underscores:
 * "write" for "__GI___libc_write@@GLIBC_2.2.5 [libc.so.6]", and "main" for "int main(int, char **)
 * C". */
char *words_bare_name(const char *name);

/* Returns the new string "threading.py:wait" for "threading.py(331): wait", for "wait
 * (threading.py:331)" and for "wait" in that file. Returns NULL if the function is not Python. */
char *words_python_name(const char *name, const char *file);

/* Whether the name is only an address or a placeholder, because the code has no symbol. */
bool words_is_nameless(const char *name);
