/* Stacks cannot represent some runs, such as a call graph or a flat profile. So --report=pprof also
 * stores an exact copy of such a run, which is read here. See load/pprof/fields.h. */
#pragma once

#include "base/array.h"
#include "load/loader.h"
#include "load/pprof/proto.h"

/* Fills a profile that has only its metrics and threads so far. `description` is the file's
 * PROFILE_EXACT, and `metrics` has the profile's metric for each sample type. */
void exact_read(struct proto *proto, struct bytes description, const id_list *metrics,
                const struct load *load);
