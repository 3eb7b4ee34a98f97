/* Names against the word lists of the tables in this folder. */
#pragma once

#include <stdbool.h>

/* A list has words between blanks. A * at either end of a word stands for anything, and a ~ in it
 * for a blank. The list may be NULL. */
bool words_have(const char *list, const char *name);

/* A new string: "write" for "__GI___libc_write@@GLIBC_2.2.5 [libc.so.6]", and "main" for
 * "int main(int, char **) C". Parameters, template arguments, a result type and leading underscores
 * go. */
char *words_bare_name(const char *name);

/* A new string, "threading.py:wait", for "threading.py(331): wait", for "wait (threading.py:331)"
 * and for "wait" in that file. NULL if it is no Python function. */
char *words_python_name(const char *name, const char *file);

/* Whether it is an address or a placeholder, for want of a symbol. */
bool words_is_nameless(const char *name);
