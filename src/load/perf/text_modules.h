/* Where DWARF and the symbol table name a function differently, perf prints its real frame as
 * "(inlined)" too, and so prints the module nowhere. */
#pragma once

#include "load/perf/perf_samples.h"
#include "load/perf/text_binaries.h"
#include "load/perf/text_sites.h"

/* Gives such sites the module that the binaries or other sites point to, and tells of those that
 * remain. */
void text_modules_infer(text_site_list *sites, struct text_binaries *binaries,
                        struct perf_samples *samples);
