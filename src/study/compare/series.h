/* Several runs of one program: at different sizes, or night after night. */
#pragma once

#include "base/array.h"
#include "base/error.h"
#include "base/progress.h"
#include "model/profile.h"
#include "study/reduction.h"

/* Strong scaling adds workers to a fixed problem, and weak scaling grows the problem with them. A
 * history is runs in order of time. */
enum series_kind { SERIES_STRONG, SERIES_WEAK, SERIES_HISTORY, SERIES_KIND_COUNT };
#define SERIES_UNKNOWN SERIES_KIND_COUNT

extern const char *const series_kind_names[SERIES_KIND_COUNT];

struct series_run {
    const char *label; /* the part of its path that differs from the other runs' */
    uint32_t workers;
    id_list counted_threads; /* its threads except CPU helpers; empty if all threads count */
};

struct series {
    enum series_kind kind;
    bool is_guessed;               /* strong or weak scaling was guessed from the times */
    ARRAY(struct series_run) runs; /* by position: the smallest or the oldest first */
    text_list warnings;
};

/* Returns SERIES_UNKNOWN if no kind has that name. */
enum series_kind series_parse_kind(const char *name);
/* Counts the entries in a list of worker counts such as "1,2,4". Returns 0 if it is malformed. */
size_t series_count_sizes(const char *sizes);

/* Reorders the profiles from the user's order into the order of a study's runs; see series_run_at.
 * If `kind` is SERIES_UNKNOWN, the kind is guessed. `sizes` is the argument of --sizes, with a
 * worker count for each profile, or NULL. Free the series even if this fails. */
bool series_arrange(struct series *series, profile_list *profiles, enum series_kind kind,
                    const char *sizes, const struct progress *progress, struct error *error);
void series_free(struct series *series);

/* These convert between a position in the series and a run of the study. The last position is
 * THIS_RUN, and the first is BASELINE. */
static inline uint32_t series_run_at(const struct series *series, size_t position)
{
    return (uint32_t)((position + 1) % series->runs.count);
}

static inline size_t series_position_of(const struct series *series, size_t run)
{
    return (run + series->runs.count - 1) % series->runs.count;
}

/* The factor that turns a worker's cost in the first run into its ideal cost at `position`. */
static inline double series_ideal_factor(const struct series *series, size_t position)
{
    return series->kind == SERIES_STRONG
               ? (double)series->runs.items[0].workers / series->runs.items[position].workers
               : 1;
}
