/* The shape and the costs of a kept run whose stacks cannot give them back; see
 * load/pprof/fields.h. */
#pragma once

#include "base/array.h"
#include "load/loader.h"
#include "load/pprof/proto.h"

/* Fills a profile that has only its metrics and its threads. `description` is the file's
 * PROFILE_EXACT, and `metrics` is by type. */
void exact_read(struct proto *proto, struct bytes description, const id_list *metrics,
                const struct load *load);
