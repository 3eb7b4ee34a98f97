/* Reads the exact copy that --report=pprof stores of a run which stacks cannot represent, such as a
 * call graph or a flat profile; see load/pprof/fields.h. */
#pragma once

#include "base/array.h"
#include "load/loader.h"
#include "load/pprof/proto.h"

/* Fills a profile that has only its metrics and threads so far. `description` is the file's
 * PROFILE_EXACT, and `metrics` is indexed by sample type. */
void exact_read(struct proto *proto, struct bytes description, const id_list *metrics,
                const struct load *load);
