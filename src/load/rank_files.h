/* What holds for any run that comes as a file for each rank. */
#pragma once

#include "load/loader.h"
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

/* `lost_before` tells for each input how many ranks before it have no readable file, and then how
 * many have none in all. */
struct rank_files *rank_files_new(const uint32_t *lost_before, size_t count);
void rank_files_free(struct rank_files *files);

/* A loader tells what it knows of each input, in their order. Times are nanoseconds, on the clock
 * that the file uses. A host may be NULL. */
void rank_file_set_host(const struct load *load, size_t input, const char *host);
void rank_file_cover(const struct load *load, size_t input, int64_t start, int64_t end);
/* After the host and a time. If the process is that of an earlier file, which ended before this
 * one began, the two become one rank. */
void rank_file_add_process(const struct load *load, size_t input, int64_t process);

/* Like rank_file_add_process and then profile_add_thread, but a thread that an earlier piece of
 * the process had is not added again. The rank and the file of `thread` are filled in. */
uint32_t rank_file_add_thread(const struct load *load, size_t input, struct thread thread);

/* What all threads of an input have in common. A file that is alone is no rank. */
struct thread rank_file_identity(const struct load *load, size_t input);
uint32_t rank_files_lost_before(const struct load *load, size_t input);

/* Tells the user how several files were counted. `what` is a plural, such as "samples". */
void rank_files_explain(const struct load *load, const char *what);

/* After loading: warns, and sets `adds_runs`, if the files show that they are not of one run. */
void rank_files_check_one_run(const struct load *load);
