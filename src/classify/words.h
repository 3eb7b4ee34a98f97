/* Matches names against the word lists of the tables in this folder. */
#pragma once

#include <stdbool.h>

/* Whether the whole name matches one of the list's words, which are separated by blanks. A * at
 * either end of a word matches any text, and a ~ matches a blank. The list may be NULL. */
bool words_match(const char *list, const char *name);

/* Returns a new string with the name up to its first parameters, template arguments, version or
 * module, and without a return type or leading underscores. For example:
 *
 *   __GI___libc_write@@GLIBC_2.2.5 [libc.so.6]   write
 *   int main(int, char **) C                     main
 *   std::vector<int>::size()                     std::vector
 */
char *words_bare_name(const char *name);

/* Returns a Python function's name as a new string, or NULL if the function is not Python. The
 * names "threading.py(331): wait" and "wait (threading.py:331)" both give "threading.py:wait", and
 * so does "wait" if `file` is threading.py. */
char *words_python_name(const char *name, const char *file);

/* Whether the name is only an address or a placeholder, because the code has no symbol. */
bool words_is_nameless(const char *name);
