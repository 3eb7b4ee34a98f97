/* Why --fail-above failed, for the log of a build. */
#pragma once

#include "view/gate.h"

#include <stdio.h>

/* Nothing if it passed. */
void gate_put_text(const struct gate *gate, const struct study *study, double percent, FILE *out);
