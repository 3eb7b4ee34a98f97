/* How a program scales: its speed-up, the size at which it stops paying, and what loses most. */
#pragma once

#include "findings/inquiry.h"

void scaling_find(struct inquiry *inquiry);
