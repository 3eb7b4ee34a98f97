/* The names of TAU's entries, taken apart: "a => b => c" is a path of three steps. */
#pragma once

#include "base/array.h"
#include "model/profile.h"
#include "symbols/symbols.h"

enum tau_tag { TAG_NONE, TAG_CONTEXT, TAG_SUMMARY, TAG_UNWIND, TAG_SAMPLE, TAGS };

struct tau_step {
    enum tau_tag tag;   /* a timer has none */
    uint32_t procedure; /* NO_PROCEDURE where the step makes no row */
    struct place place;
};

enum { EMPTY_PATH = 0 };

/* Every start of a name is a path, and has a lower number than the longer ones. */
struct tau_path {
    uint32_t parent;
    name_id step; /* its key */
    uint32_t length;
    uint32_t timers; /* the path of the steps before the first tag: itself, if it has none */
    bool recursive;  /* of a whole name: its last step occurs before */
};

/* Set `profile` and, if there are any, fill `symbols`; leave the rest zero. */
struct tau_paths {
    struct profile *profile;
    struct symbols symbols;
    ARRAY(struct tau_path) all;
    ARRAY(struct tau_step) steps; /* by key */
    struct index index;
    struct names keys, spellings;
    id_list by_spelling;
    ARRAY(char) key;
};

/* The path of an entry's name. It may be longer than a limit allows: ask the profile. */
uint32_t tau_path_named(struct tau_paths *paths, const char *name, size_t size);
uint32_t tau_path_below(struct tau_paths *paths, uint32_t parent, name_id step);
void tau_paths_free(struct tau_paths *paths);

static inline struct tau_path tau_path_at(const struct tau_paths *paths, uint32_t path)
{
    return paths->all.items[path];
}

static inline struct tau_step tau_last_step(const struct tau_paths *paths, uint32_t path)
{
    return paths->steps.items[paths->all.items[path].step];
}

/* The flat entry of a path's last timer. */
static inline uint32_t tau_flat_path(struct tau_paths *paths, uint32_t path)
{
    return tau_path_below(paths, EMPTY_PATH, paths->all.items[path].step);
}
