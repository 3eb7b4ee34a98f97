/* Fits a long name into a column by dropping its least informative parts. */
#pragma once

/* Returns the name as its source spells it, as a new string that is safe to print. Until it fits
 * `width`, this drops in turn anonymous namespaces, template arguments, parameters, a [module], and
 * leading scopes, packages or folders. The result may still be too wide. `file` is where the
 * procedure is defined, or "". */
char *shorten_name(const char *name, const char *file, int width, const char *ellipsis);

/* Takes ownership of text that is safe to print, and returns it cut to the width, with the
 * ellipsis at the cut. */
char *shorten_clip(char *text, int width, const char *ellipsis);

static inline const char *shown_name(const char *name)
{
    return *name ? name : "<unnamed>";
}
