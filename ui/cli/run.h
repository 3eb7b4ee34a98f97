/* --run: records a command. */
#pragma once

#include "ui/cli/options.h"

/* Forks, and unless that fails returns only in the child, which is the recorder (see wrapper.h),
 * once the program has ended or has failed to start. Returns the recording's folder, for the caller
 * to free. Returns NULL if there is no recording, or if another MPI rank will print the job's
 * summary. `error` may be set with either result. */
char *run_record(const struct options *options, struct error *error);
