/* A call into a cycle pays for a share of all of it. When the member that it enters is hidden, the
 * call goes on to the visible members that the hidden ones call. */
#pragma once

#include "transform/payers.h"

/* Reports each such call with the cost that it still has to pay. Wants the payers of a cost. */
void entries_reroute(const struct payers *payers, uint32_t cycle,
                     void (*report)(void *state, uint32_t payer, uint32_t member, double cost),
                     void *state);
