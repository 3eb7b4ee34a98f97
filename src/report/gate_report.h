/* Explains in a build log why --fail-above failed. */
#pragma once

#include "view/gate.h"

#include <stdio.h>

/* Prints nothing if the check has passed. `percent` is the limit given to --fail-above. */
void gate_put_text(const struct gate *gate, const struct study *study, double percent, FILE *out);
