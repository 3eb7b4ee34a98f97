/* Symbols from an executable's own tables. */
#pragma once

#include "symbols/executable.h"

/* Fills an empty table, from a separate debug file if need be. A stripped file fails. */
bool executable_read_symbols(struct executable *executable, struct symbols *symbols,
                             struct error *error);
