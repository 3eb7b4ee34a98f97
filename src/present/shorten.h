/* Fits a long name into a column by dropping what tells least. */
#pragma once

/* A new string without, in turn, template arguments, parameters, a trailing [module] and leading
 * scopes or folders, until it is no wider than `width`. It may still be too wide. */
char *shorten_name(const char *name, int width, const char *ellipsis);
