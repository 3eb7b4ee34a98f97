/* What holds for any run that comes as a file for each rank. */
#pragma once

#include "model/profile.h"

/* The size of the directory that all these paths lie in, which their labels leave out; or 0. */
size_t shared_directory_size(const char *const *paths, size_t count);

/* The program that the files so far were recorded from. A zeroed one has seen none. */
struct sole_program {
    const char *name, *file;
    bool warned;
};

/* Warns of the first file from another program. Only base names count: nodes may mount a program
 * in different places. An empty name is unknown. */
void sole_program_check(struct sole_program *sole, struct profile *profile, const char *file,
                        const char *program);
