/* Says in one line how much of some code's cost is on vector instructions. */
#pragma once

#include "view/assembly.h"

/* Returns a new string. */
char *vector_wording(const struct vector_use *use);
