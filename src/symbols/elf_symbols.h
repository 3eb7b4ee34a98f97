/* Symbols from an executable's own tables. */
#pragma once

#include "base/progress.h"
#include "symbols/executable.h"

/* Fills an empty table, from a separate debug file if need be. A stripped file fails. */
bool executable_read_symbols(struct executable *executable, struct symbols *symbols,
                             const struct progress *progress, struct error *error);

/* The same for naming samples: only code, with the PLT, and of aliases the one that perf prints.
 * A stripped file gives what it exports, which may be nothing. */
void executable_read_sampled_symbols(struct executable *executable, struct symbols *symbols);
