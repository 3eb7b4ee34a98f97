#include "load/events/slice_pairs.h"

#include "base/array.h"
#include "base/memory.h"
#include "base/names.h"

#include <assert.h>
#include <stdlib.h>

struct pairer {
    const struct event_file *file;
    uint32_t *open_counts; /* by name: how many slices in `open` have it */
    slice_list open;
};

static int by_time(const void *left, const void *right)
{
    const struct slice *a = left;
    const struct slice *b = right;
    return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(a->position, b->position);
}

static name_id slice_name_id(const struct pairer *pairer, const struct slice *slice)
{
    return pairer->file->kinds.items[slice->kind].name;
}

/* Returns the name of the slice that it closed. */
static name_id close_innermost(struct pairer *pairer, int64_t time, slice_list *closed)
{
    assert(pairer->open.count);
    struct slice slice = array_pop(&pairer->open);
    slice.end = time;
    array_push(closed, slice);
    pairer->open_counts[slice_name_id(pairer, &slice)]--;
    return slice_name_id(pairer, &slice);
}

/* An E closes the innermost open B of its name, and all that are open inside that one. An E without
 * a name closes the innermost B, and an E that matches no B is ignored. B events without an E stay
 * in the track's `unpaired` list. */
static void pair_track(struct pairer *pairer, struct event_track *track)
{
    array_sort(&track->unpaired, by_time);
    array_each (event, &track->unpaired) {
        name_id name = slice_name_id(pairer, event);
        if (!event->is_end) {
            array_push(&pairer->open, *event);
            pairer->open_counts[name]++;
        } else if (name ? pairer->open_counts[name] : pairer->open.count) {
            while (close_innermost(pairer, event->start, &track->slices) != name && name)
                continue;
        }
    }
    array_each (event, &pairer->open)
        pairer->open_counts[slice_name_id(pairer, event)] = 0;
    array_free(&track->unpaired);
    track->unpaired = pairer->open;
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
    struct pairer pairer = {file, .open_counts =
                                      allocate(names_id_limit(&file->texts), sizeof(uint32_t))};
    int64_t latest = INT64_MIN;
    array_each (track, &file->tracks) {
        pair_track(&pairer, track);
        latest = latest_end(&track->slices, latest_end(&track->unpaired, latest));
    }
    free(pairer.open_counts);
    array_each (track, &file->tracks) {
        array_each (event, &track->unpaired) {
            event->end = latest;
            array_push(&track->slices, *event);
        }
        array_free(&track->unpaired);
    }
}
