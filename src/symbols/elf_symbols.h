/* Symbols from an executable's own tables. */
#pragma once

#include "base/progress.h"
#include "symbols/executable.h"

/* Fills an empty table, from a separate debug file if necessary. Fails if the user stops the work,
 * or if no symbols of code are found. The dynamic symbols alone do not count. */
bool executable_read_symbols(struct executable *executable, struct symbols *symbols,
                             const struct progress *progress, struct error *error);

/* Fills an empty table for naming sampled addresses. Unlike executable_read_symbols, it reads only
 * symbols of code, and adds the PLT stubs. If an address has several names, it uses the one that
 * perf prints. It never fails: for a stripped file it reads the dynamic symbols, if there are
 * any. */
void executable_read_sampled_symbols(struct executable *executable, struct symbols *symbols);
