/* Nests a lane's slices into the tree, and notes when each was the innermost.
 *
 *   step  |------------------|      step         0-2, 6-9
 *   mm        |-------|             step > mm    2-6
 *         0   2       6      9
 */
#pragma once

#include "load/events/event_file.h"
#include "model/merger.h"

enum { EVENTS_TIME, EVENTS_GPU_TIME }; /* the metrics */

struct slice_tree {
    struct merger *merger;
    const struct event_file *file;
    uint32_t *launches; /* by link: the node of the CPU's slice, or 0 */
};

/* Takes the slices of the CPU out of the list, and leaves the operations. All lanes of a file come
 * here before their operations are placed. */
void slice_tree_nest(const struct slice_tree *tree, slice_list *slices, uint32_t thread);
void slice_tree_place_operations(const struct slice_tree *tree, const slice_list *operations,
                                 uint32_t thread);
