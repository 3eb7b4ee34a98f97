/* The stubs through which a binary calls into libraries. No symbol table lists them. */
#pragma once

#include "symbols/entries.h"
#include "symbols/executable.h"

/* Adds each stub as `name@plt`. A stub for an ifunc, which picks a variant for the processor, is
 * just `@plt`, as in perf. */
void plt_add_entries(const struct executable *executable, entry_list *entries,
                     struct symbols *symbols);
