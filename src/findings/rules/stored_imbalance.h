/* Imbalance in a profile that has no single ranks, only a maximum over them for each context. */
#pragma once

struct inquiry;

void stored_imbalance_find(struct inquiry *inquiry);
