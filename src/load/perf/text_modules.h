/* Where DWARF and the symbol table name a function differently, perf prints its real frame as
 * "(inlined)" too, and so prints the module nowhere. */
#pragma once

#include "load/perf/perf_samples.h"
#include "load/perf/text_sites.h"

/* Gives such sites the module that the other sites point to, and tells of those that remain. */
void text_modules_infer(text_site_list *sites, struct perf_samples *samples);
