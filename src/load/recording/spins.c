#include "load/recording/spins.h"

#include <string.h>

enum {
    MAX_SEARCH_DEPTH = 8,    /* how many of a sample's innermost frames are searched for a loop */
    REMEMBERED_SAMPLES = 10, /* a loop is forgotten after this many samples outside it */
};

/* A loop of the kind MAY_YIELD has been seen to poll, but not yet to yield. */
enum loop_kind { YIELDS, MAY_YIELD };

/* The waiting loop is taken to be the caller of the procedure that polls and yields. A sample
 * rarely falls in sched_yield itself, so Open MPI's polling procedure is known by its name too. A
 * root, whose parent is 0, stands for the command and so cannot be the loop. */
void spins_note_path(struct spins *spins, const scope_list *paths, uint32_t path, const char *name)
{
    bool yields = strcmp(name, "sched_yield") == 0 || strcmp(name, "__sched_yield") == 0;
    if (!yields && strcmp(name, "opal_progress") != 0)
        return;
    uint32_t poller = yields ? paths->items[path].parent : path;
    uint32_t loop = poller ? paths->items[poller].parent : 0;
    if (loop && paths->items[loop].parent && map_get(&spins->loops, loop) != YIELDS)
        map_put(&spins->loops, loop, yields ? YIELDS : MAY_YIELD);
}

void spins_note_sample(const struct spins *spins, const scope_list *paths, uint32_t path,
                       uint64_t samples, bool switches_often, struct recent_spin *recent)
{
    for (int depth = 0; path && depth < MAX_SEARCH_DEPTH && spins->loops.pairs.count; depth++) {
        uint32_t kind = map_get(&spins->loops, path);
        if (kind == YIELDS || (kind == MAY_YIELD && switches_often)) {
            *recent = (struct recent_spin){.loop = path};
            return;
        }
        path = paths->items[path].parent;
    }
    if (samples >= REMEMBERED_SAMPLES - recent->samples_since)
        *recent = (struct recent_spin){0};
    else
        recent->samples_since += (uint32_t)samples;
}
