/* --run: records a command. */
#pragma once

#include "ui/cli/options.h"

/* Returns in the recorder's process, once the program has ended or could not be started. The user
 * sees the program's exit status, and not this process's. The result is the recording's folder, for
 * the caller to free. It is NULL if there is no recording, or if another rank prints the job's
 * summary. `error` may be set in either case. */
char *run_record(const struct options *options, struct error *error);
