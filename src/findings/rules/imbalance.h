/* Which work is uneven, on whom, and where the others wait for it. */
#pragma once

struct inquiry;

void imbalance_find(struct inquiry *inquiry);
