/* A run as a call graph. */
#pragma once

#include "load/tau/tau_run.h"

/* For any paths. It uses the timers up. */
void tau_build_graph(struct tau_run *run, const struct tally *roots);
