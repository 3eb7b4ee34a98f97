/* Fits a long name into a column by dropping what tells least. */
#pragma once

/* A new, inert string: the name as its source spells it, without, in turn, template arguments,
 * parameters, a trailing [module] and leading scopes, packages or folders, until it is no wider
 * than `width`. It may still be too wide. `file` is where it is defined, or "". */
char *shorten_name(const char *name, const char *file, int width, const char *ellipsis);

/* Takes over inert text, and returns it cut to the width. */
char *shorten_clip(char *text, int width, const char *ellipsis);

static inline const char *shown_name(const char *name)
{
    return *name ? name : "<unnamed>";
}
