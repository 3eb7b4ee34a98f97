/* If DWARF and the symbol table name a function differently, perf marks even its real frame as
 * "(inlined)", and so never prints its module. */
#pragma once

#include "load/perf/perf_samples.h"
#include "load/perf/text_binaries.h"
#include "load/perf/text_sites.h"

/* Infers the module of such sites from the binaries or from other sites, and warns of those that
 * remain unknown. */
void text_modules_infer(text_site_list *sites, struct text_binaries *binaries,
                        struct perf_samples *samples);
