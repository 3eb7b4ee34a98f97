/* Adds a run's samples to its call graph. */
#pragma once

#include "load/tau/tau_run.h"
#include "load/tau/tau_scopes.h"

/* Returns the graph's node for a scope. The node's context number is even, because tau_graph.c uses
 * the odd ones for nodes that several paths share. */
uint32_t tau_scope_graph_node(struct tau_scopes *scopes, uint32_t scope);

/* Puts each sample under its timer's scope, and adds the sampled costs to `cells`, whose slots are
 * the graph's. */
void tau_graph_samples(struct tau_run *run, struct tau_scopes *scopes, struct tally *cells);
