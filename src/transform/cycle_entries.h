/* A call into a cycle carries a share of the whole cycle's cost. If the member that it enters is
 * hidden, the call is redirected to the visible members that the hidden ones call. */
#pragma once

#include "transform/payers.h"

/* Passes each redirected arc into the node `cycle` to `report`. `payer` is the arc from the visible
 * caller, or NO_ID for a root, and `member` is the new callee. payers_find must last have run on a
 * cost column, and not on CALLS_COLUMN. */
void cycle_entries_reroute(const struct payers *payers, uint32_t cycle,
                           void (*report)(void *state, uint32_t payer, uint32_t member,
                                          double cost),
                           void *state);
