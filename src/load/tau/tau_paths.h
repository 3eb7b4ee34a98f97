/* Splits the names of TAU's entries into paths: "a => b => c" is a path of three steps.
 *
 * An entry is one row of a TAU profile. A "flat entry" has one step, and holds the totals of a
 * timer (an instrumented region) over all of its callers. */
#pragma once

#include "base/array.h"
#include "model/profile.h"
#include "symbols/symbols.h"

/* The tags that TAU's sampling puts before a step, as in
 * "main => [CONTEXT] main => [UNWIND] f => [SAMPLE] g". */
enum tau_tag { TAG_NONE, TAG_CONTEXT, TAG_SUMMARY, TAG_UNWIND, TAG_SAMPLE, TAU_TAG_COUNT };

struct tau_step {
    enum tau_tag tag;   /* TAG_NONE for a timer */
    uint32_t procedure; /* NO_PROCEDURE for [CONTEXT] and [SUMMARY] */
    struct place place;
};

enum { EMPTY_PATH = 0 };

/* Every prefix of a name is a path too, and has a lower number than the paths that extend it. The
 * fields before `length` are the hash key. */
struct tau_path {
    uint32_t parent;       /* the path without its last step */
    name_id step;          /* its last step, as an id in `keys` */
    uint32_t length;       /* the number of steps */
    uint32_t timer_prefix; /* its prefix before the first tagged step; itself if it has no tags */
    bool is_recursive;     /* its last step also occurs earlier; not set for mere prefixes */
};

/* Set `profile`, fill `symbols` if there is a listing, and leave the rest zero. */
struct tau_paths {
    struct profile *profile;
    struct symbols symbols;
    ARRAY(struct tau_path) all;
    ARRAY(struct tau_step) steps; /* by the id in `keys` */
    struct index index;
    struct names keys;        /* the normalised text of each step */
    struct names entry_names; /* the entries' names as they were written */
    id_list path_by_name;     /* by the id in `entry_names` */
    ARRAY(char) key_buffer;
};

/* Returns the path for an entry's name. This may exceed a limit, so check profile_is_ok
 * afterwards. */
uint32_t tau_intern_path(struct tau_paths *paths, const char *name, size_t size);
/* Returns the path that extends `parent` by one step, and adds it if it is new. */
uint32_t tau_child_path(struct tau_paths *paths, uint32_t parent, name_id step);
void tau_paths_free(struct tau_paths *paths);

static inline struct tau_path tau_path_at(const struct tau_paths *paths, uint32_t path)
{
    return paths->all.items[path];
}

static inline struct tau_step tau_last_step(const struct tau_paths *paths, uint32_t path)
{
    return paths->steps.items[paths->all.items[path].step];
}

/* Returns the path of the flat entry for this path's last step. */
static inline uint32_t tau_flat_path(struct tau_paths *paths, uint32_t path)
{
    return tau_child_path(paths, EMPTY_PATH, paths->all.items[path].step);
}
