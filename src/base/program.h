/* Running another program from the PATH, without a shell, for what it prints. */
#pragma once

#include "base/array.h"
#include "base/progress.h"

typedef ARRAY(char) program_output;

struct program_end {
    int problem; /* the errno if it could not be started */
    int status;  /* as from waitpid */
};

/* The arguments end in NULL. Appends both its output and its complaints to `text`. If the user
 * stops the work, the program is killed and the meter has the error. */
struct program_end program_run(const char *const *arguments, program_output *text,
                               struct progress_meter *meter);
