/* --run: records a command. */
#pragma once

#include "ui/cli/options.h"

/* Returns in the recorder's process, once the program has ended or could not be started; the user
 * sees the program's exit status, not this process's. Gives the recording's folder, for the caller
 * to free, or NULL if there is none or another rank speaks for the job. It may fail either way. */
char *run_record(const struct options *options, struct error *error);
