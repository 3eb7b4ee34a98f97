/* How much of some code's cost is on vector instructions, in one line. */
#pragma once

#include "view/assembly.h"

/* A new string. */
char *vector_wording(const struct vector_use *use);
