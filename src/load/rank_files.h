/* Code for any format with one file for each rank: it numbers the ranks, joins the pieces of one
 * process, and detects files from different runs. */
#pragma once

#include "load/loader.h"
#include "model/profile.h"

/* If all paths are in one directory, returns the length of that prefix, and otherwise 0. */
size_t shared_directory_size(const char *const *paths, size_t count);

/* The program that the files so far were recorded from. Start with a zeroed struct. */
struct sole_program {
    const char *name, *file;
    bool warned;
};

/* Warns of the first file from another program. Only base names count: nodes may mount a program
 * in different places. An empty name is unknown. */
void sole_program_check(struct sole_program *sole, struct profile *profile, const char *file,
                        const char *program);

/* `lost_before` has count + 1 entries: the number of lost ranks before each input, and then their
 * total. */
struct rank_files *rank_files_new(const uint32_t *lost_before, size_t count);
void rank_files_free(struct rank_files *files);

/* A loader calls these for each input in order, to say on which host it was recorded (or NULL) and
 * which times it covers. Times are nanoseconds on the file's own clock. */
void rank_file_set_host(const struct load *load, size_t input, const char *host);
void rank_file_cover(const struct load *load, size_t input, int64_t start, int64_t end);
/* Call this after setting the host and a time. If an earlier file has the same process and ended
 * before this one began, the two files become one rank. */
void rank_file_add_process(const struct load *load, size_t input, int64_t process);

/* Calls rank_file_add_process and profile_add_thread, and fills in the thread's rank and file. A
 * thread that an earlier piece of the process had is not added again. */
uint32_t rank_file_add_thread(const struct load *load, size_t input, struct thread thread);

/* Returns the rank and file that all threads of an input share. A run's only file has neither. */
struct thread rank_file_identity(const struct load *load, size_t input);
uint32_t rank_files_lost_before(const struct load *load, size_t input);

/* Adds a note on how several files were counted. `what` is a plural, such as "samples". */
void rank_files_explain(const struct load *load, const char *what);

/* Warns, and sets `adds_runs`, if the files come from separate runs. Call it after loading. */
void rank_files_check_one_run(const struct load *load);
