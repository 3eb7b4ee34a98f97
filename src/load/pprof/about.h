/* Reads a pprof file's metrics and metadata. */
#pragma once

#include "base/array.h"
#include "load/pprof/proto.h"

/* Adds a metric for each sample type that no earlier file had, and fills `metrics` with the metric
 * of each of this file's types. */
bool about_read_metrics(struct proto *proto, id_list *metrics);

/* Reads the title, facts and caveats. `is_exact` means that the run is loaded from the exact copy
 * that proftree stored, so the caveats that apply only to the file's samples are dropped. */
void about_read_facts(struct proto *proto, bool is_exact);

/* Reads the elapsed time, and whether the run is incomplete. With several files, the longest time
 * is kept. */
void about_read_elapsed(struct proto *proto);

/* Whether proftree wrote the file. */
bool about_is_from_proftree(struct proto *proto);
