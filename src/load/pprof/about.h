/* What a file says about its run: the metrics and the facts. */
#pragma once

#include "base/array.h"
#include "load/pprof/proto.h"

/* Adds the sample types that the profile lacks, and lists each type's metric. */
bool about_read_metrics(struct proto *proto, id_list *metrics);

/* `is_exact`: the samples will not be read, so what they lack does not matter. */
void about_read_facts(struct proto *proto, bool is_exact);

/* The elapsed time, and whether the run is incomplete. Of several files, the longest counts. */
void about_read_length(struct proto *proto);

/* Whether proftree wrote it. */
bool about_is_kept_run(struct proto *proto);
