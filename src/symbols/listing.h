/* Symbols from a text that lists them. */
#pragma once

#include "symbols/symbols.h"

/* Fills an empty table from kallsyms, System.map or the output of nm. Free the table even on
 * failure. */
bool symbols_read_listing(struct symbols *symbols, const char *path,
                          const struct progress *progress, struct error *error);
