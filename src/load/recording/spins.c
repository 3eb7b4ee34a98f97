#include "load/recording/spins.h"

#include <string.h>

enum {
    DEEPEST_CALL = 8, /* how many frames above a sample are searched for a loop */
    REMEMBERED_SAMPLES = 10,
};

/* The waiting loop is taken to be two frames above sched_yield, where the library calls the
 * procedure that polls and yields. A root has the parent 0. */
void spins_note_path(struct spins *spins, const scope_list *paths, uint32_t path, const char *name)
{
    if (strcmp(name, "sched_yield") != 0 && strcmp(name, "__sched_yield") != 0)
        return;
    uint32_t caller = paths->items[path].parent;
    uint32_t loop = caller ? paths->items[caller].parent : 0;
    if (loop && paths->items[loop].parent)
        map_put(&spins->loops, loop, 0);
}

void spins_note_sample(const struct spins *spins, const scope_list *paths, uint32_t path,
                       uint64_t samples, struct recent_spin *recent)
{
    for (int depth = 0; path && depth < DEEPEST_CALL && spins->loops.pairs.count; depth++) {
        if (map_get(&spins->loops, path) != NO_ID) {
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
