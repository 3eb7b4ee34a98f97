/* What both of HPCToolkit's formats share, since hpcrun measured for both. */
#pragma once

#include "model/profile.h"

/* Sets the remedies, and the unit of the kernel's clocks, whose names tell none. */
void hpctoolkit_describe(struct profile *profile);
