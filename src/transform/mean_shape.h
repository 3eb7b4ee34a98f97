/* Builds the union of the trees, or of the graphs, of several repetitions. */
#pragma once

#include "model/profile.h"

/* Where the costs of one repetition go in the mean run. Both arrays are indexed by the repetition's
 * slot. */
struct slot_map {
    /* The mean's slot, or NO_ID for values that are recomputed when the mean's graph is solved. */
    uint32_t *slots;
    /* If a procedure has source lines only in other repetitions, its exclusive cost is also added
     * to a line without a number. This is that line's slot, or else 0. */
    uint32_t *unnumbered_lines;
};

/* Gives `mean` the procedures and the tree or graph of all repetitions, without costs. Returns a
 * new array with a map for each repetition. */
struct slot_map *mean_shape_build(struct profile *mean, const profile_list *repeats);
void slot_maps_free(struct slot_map *maps, size_t count);
