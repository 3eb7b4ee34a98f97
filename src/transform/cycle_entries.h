/* A call into a cycle carries a share of the whole cycle's cost. If the member that it enters is
 * hidden, the call is redirected to the visible members that the hidden ones call. */
#pragma once

#include "transform/payers.h"

/* Calls `report` for each redirected call into the cycle whose node is `cycle`. `payer` is the arc
 * from the visible caller, or NO_ID for a root, and `member` is the new callee. The last call of
 * payers_find must have been for a cost column, and not for the calls. */
void cycle_entries_reroute(const struct payers *payers, uint32_t cycle,
                           void (*report)(void *state, uint32_t payer, uint32_t member,
                                          double cost),
                           void *state);
