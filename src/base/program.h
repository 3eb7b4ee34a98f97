/* Running another program from the PATH, without a shell, for what it prints. */
#pragma once

#include "base/array.h"
#include "base/progress.h"

typedef ARRAY(char) program_output;

struct program_end {
    int problem;      /* the errno if it could not be started */
    int status;       /* as from waitpid */
    bool was_stopped; /* through the progress, and so killed */
};

/* The arguments end in NULL. Appends both its output and its complaints to `text`. */
struct program_end program_run(const char *const *arguments, program_output *text,
                               const struct progress *progress, const char *phase);
