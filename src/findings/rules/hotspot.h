/* The procedures that compute most. */
#pragma once

struct inquiry;

void hotspot_find(struct inquiry *inquiry);
