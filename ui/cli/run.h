/* --run: records a command. */
#pragma once

#include "ui/cli/options.h"

/* Forks the recorder (see wrapper.h), and records the program until it ends. Only the recorder
 * returns, unless the fork fails. Returns the recording's folder, for the caller to free. Returns
 * NULL if there is no recording, or if another MPI rank will print the job's summary. `error` may
 * be set with either result. */
char *run_record(const struct options *options, struct error *error);
