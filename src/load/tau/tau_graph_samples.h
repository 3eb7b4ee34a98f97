/* Puts the samples of a run with cut paths into its call graph. */
#pragma once

#include "load/tau/tau_run.h"
#include "load/tau/tau_scopes.h"

/* The graph's node that stands for a scope. Its context is even; other nodes may take odd ones. */
uint32_t tau_node_of_scope(struct tau_scopes *scopes, uint32_t scope);

/* Hangs each sample below its timer's scope, and adds the sampled costs to the graph's cells. */
void tau_graph_samples(struct tau_run *run, struct tau_scopes *scopes, struct tally *cells);
