/* Runs another program from the PATH, in the C locale and without a shell, and collects its
 * output. */
#pragma once

#include "base/array.h"
#include "base/progress.h"

typedef ARRAY(char) program_output; /* no NUL is added at the end */

struct program_result {
    int start_errno; /* why the program could not be started, or 0 */
    int status;      /* as from waitpid */
};

/* The arguments end in NULL. The program's standard output and standard error are both appended to
 * `text`. If the user stops the work, the program is killed and the meter has the error. */
struct program_result program_run(const char *const *arguments, program_output *text,
                                  struct progress_meter *meter);
