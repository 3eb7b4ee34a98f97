#include "load/gpgpu/candidates.h"

#include "base/directory.h"
#include "base/index.h"
#include "base/input.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/scan.h"
#include "load/text.h"
#include "model/profile.h"

#include <stdlib.h>
#include <string.h>

struct search {
    struct candidates *candidates;
    const struct statistics_row *rows;
    size_t count;
    struct candidate *found;
};

bool candidates_add_given(struct candidates *candidates, struct input *input)
{
    array_push(&candidates->files, (struct candidate){.path = input->name});
    candidates->given_count++;
    return ptx_read(&array_last(&candidates->files).ptx, input);
}

void candidates_set_directory(struct candidates *candidates, const char *directory)
{
    candidates->directory = directory;
    string_list_free(&candidates->dumps);
    struct directory listing = directory_read(directory);
    list_files_matching(&candidates->dumps, &listing, "_cuobjdump_*.ptx");
    directory_free(&listing);
}

/* Returns the entry of a PTX file that the search found, and reads the file the first time. An
 * unreadable file gets a warning and an empty entry, which matches no rows. */
static struct candidate *read_once(struct candidates *candidates, const char *path)
{
    struct profile *profile = candidates->load->profile;
    name_id key = profile_intern(profile, path);
    uint32_t at = map_get(&candidates->by_path, key);
    if (at == NO_ID) {
        struct candidate candidate = {.path = profile_text(profile, key)};
        struct error error = {0};
        struct input input = input_for_path(path, &error, candidates->load->options->progress);
        if (!ptx_read(&candidate.ptx, &input)) {
            profile_warn(profile, "%s", error.text);
            ptx_free(&candidate.ptx);
        }
        at = (uint32_t)candidates->files.count;
        array_push(&candidates->files, candidate);
        map_put(&candidates->by_path, key, at);
    }
    return &candidates->files.items[at];
}

/* Makes the file the result of the search if it has an instruction on the line of every row. */
static void try_file(struct search *search, struct candidate *candidate)
{
    for (size_t i = 0; i < search->count; i++)
        if (!ptx_instruction_at(&candidate->ptx, search->rows[i].line))
            return;
    /* The source pane searches the profile's files, so add this one. Those from the command line
     * are there already. */
    struct candidates *candidates = search->candidates;
    bool is_given = candidate < candidates->files.items + candidates->given_count;
    if (!candidate->used && !is_given)
        array_push(&candidates->load->profile->files, candidate->path);
    candidate->used = true;
    search->found = candidate;
}

/* Tries the file PREFIXNAME beside the statistics, or else its gzipped form. */
static void try_in_directory(struct search *search, const char *prefix, const char *name)
{
    char *path = format_text("%s/%s%s.gz", search->candidates->directory, prefix, name);
    char *suffix = strrchr(path, '.');
    *suffix = '\0';
    if (!path_is_regular(path))
        *suffix = '.';
    if (!search->found && path_is_regular(path))
        try_file(search, read_once(search->candidates, path));
    free(path);
}

/* GPGPU-Sim 3 calls its PTX _1.ptx, _2.ptx and so on, but writes no file of that name. */
static bool is_numbered_ptx_name(const char *name)
{
    uint64_t number;
    return scan_literal(&name, "_") && scan_decimal(&name, &number) && strcmp(name, ".ptx") == 0;
}

const struct candidate *candidates_find(struct candidates *candidates,
                                        const struct statistics_row *rows, size_t count)
{
    struct search search = {candidates, rows, count, NULL};
    const char *name = path_basename(profile_text(candidates->load->profile, rows->ptx_name));
    for (size_t i = 0; i < candidates->given_count && !search.found; i++)
        try_file(&search, &candidates->files.items[i]);
    try_in_directory(&search, "", name);
    if (is_numbered_ptx_name(name)) {
        try_in_directory(&search, "_cuobjdump", name);
        for (size_t i = 0; i < candidates->dumps.count && !search.found; i++)
            try_in_directory(&search, "", path_basename(candidates->dumps.items[i]));
    }
    return search.found;
}

void candidates_warn_of_unused(const struct candidates *candidates)
{
    for (size_t i = 0; i < candidates->given_count; i++)
        if (candidates->files.items[i].used)
            return;
    for (size_t i = 0; i < candidates->given_count; i++)
        profile_warn(candidates->load->profile, "%s: does not fit the statistics, and is not used",
                     candidates->files.items[i].path);
}

void candidates_free(struct candidates *candidates)
{
    array_each (candidate, &candidates->files)
        ptx_free(&candidate->ptx);
    array_free(&candidates->files);
    map_free(&candidates->by_path);
    string_list_free(&candidates->dumps);
}
