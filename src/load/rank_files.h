/* Code for any format with one file for each rank: it numbers the ranks, and detects files from
 * different runs. A process may write several files one after another; these are called its
 * pieces, and become one rank. */
#pragma once

#include "load/loader.h"
#include "model/profile.h"

/* If all paths are in one directory, returns its length with the slash, and otherwise 0. */
size_t shared_directory_length(const char *const *paths, size_t count);

/* The program that was seen first, and the file that named it. Start with a zeroed struct. */
struct first_program {
    const char *name, *file;
    bool warned;
};

/* Call this for each file. It warns, once, if `program` differs from the first one. Only base names
 * are compared, since nodes may mount a program in different places. An empty name is ignored. */
void warn_if_other_program(struct first_program *first, struct profile *profile, const char *file,
                           const char *program);

/* `lost_before` has count + 1 entries: the number of lost ranks (see lost_ranks.h) before each
 * input, and then their total. */
struct rank_files *rank_files_new(const uint32_t *lost_before, size_t count);
void rank_files_free(struct rank_files *files);

/* A loader calls these for each input in order, to give the host that recorded the input (or NULL)
 * and the times that it covers. Times are nanoseconds on the file's own clock. */
void rank_file_set_host(const struct load *load, size_t input, const char *host);
void rank_file_add_time_range(const struct load *load, size_t input, int64_t start, int64_t end);
/* Records that an input has this process; set the input's host and time range first. If an earlier
 * file of that host has the process too and ended before this one began, the two files become one
 * rank. Without a host or calendar times, the gap between them must be under a second. */
void rank_file_add_process(const struct load *load, size_t input, int64_t process);

/* Sets the input's host and process from the thread, adds the thread to the profile with its rank
 * and file, and returns its index. If a piece of the same process has added the thread already,
 * returns the existing index. */
uint32_t rank_file_add_thread(const struct load *load, size_t input, struct thread thread);

/* Returns the rank and file that all threads of an input share. Both are left unknown if the run
 * has only one file and has lost none. */
struct thread rank_file_identity(const struct load *load, size_t input);
/* The number of lost ranks (see lost_ranks.h) that come before the input. */
uint32_t rank_files_lost_before(const struct load *load, size_t input);

/* If there are several files, adds a caveat that they were added up as ranks. `what` is a plural
 * noun for their contents, such as "samples". */
void rank_files_add_caveat(const struct load *load, const char *what);

/* Sets profile->has_separate_runs if the files' times show separate runs. Warns if that flag is
 * set, whether here or by the loader. Call it after loading. */
void rank_files_warn_of_runs(const struct load *load);
