#include "load/events/slice_pairs.h"

#include "base/array.h"
#include "base/memory.h"
#include "base/names.h"

#include <assert.h>
#include <stdlib.h>

struct pairer {
    const struct event_file *file;
    uint32_t *open_counts; /* by name */
    slice_list open;
};

static int by_time(const void *left, const void *right)
{
    const struct slice *a = left;
    const struct slice *b = right;
    return a->start != b->start ? ORDER(a->start, b->start) : ORDER(a->position, b->position);
}

static name_id name_of(const struct pairer *pairer, const struct slice *slice)
{
    return pairer->file->kinds.items[slice->kind].name;
}

/* Returns its name. */
static name_id close_innermost(struct pairer *pairer, int64_t time, slice_list *closed)
{
    assert(pairer->open.count);
    struct slice slice = array_pop(&pairer->open);
    slice.end = time;
    array_push(closed, slice);
    pairer->open_counts[name_of(pairer, &slice)]--;
    return name_of(pairer, &slice);
}

/* Those that stay open are left as the track's halves. */
static void pair_track(struct pairer *pairer, struct event_track *track)
{
    array_sort(&track->halves, by_time);
    array_each (half, &track->halves) {
        name_id name = name_of(pairer, half);
        if (!half->is_end) {
            array_push(&pairer->open, *half);
            pairer->open_counts[name]++;
        } else if (name ? pairer->open_counts[name] : pairer->open.count) {
            while (close_innermost(pairer, half->start, &track->slices) != name && name)
                continue;
        }
    }
    array_each (half, &pairer->open)
        pairer->open_counts[name_of(pairer, half)] = 0;
    array_free(&track->halves);
    track->halves = pairer->open;
    pairer->open = (slice_list){0};
}

static int64_t latest_end(const slice_list *slices, int64_t latest)
{
    array_each (slice, slices)
        latest = slice->end > latest ? slice->end : latest;
    return latest;
}

void slice_pairs_join(struct event_file *file)
{
    struct pairer pairer = {file,
                            .open_counts = allocate(names_limit(&file->texts), sizeof(uint32_t))};
    int64_t latest = INT64_MIN;
    array_each (track, &file->tracks) {
        pair_track(&pairer, track);
        latest = latest_end(&track->slices, latest_end(&track->halves, latest));
    }
    free(pairer.open_counts);
    array_each (track, &file->tracks) {
        array_each (half, &track->halves) {
            half->end = latest;
            array_push(&track->slices, *half);
        }
        array_free(&track->halves);
    }
}
