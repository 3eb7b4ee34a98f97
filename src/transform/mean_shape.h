/* Builds the union of the trees, or of the graphs, of several repetitions. */
#pragma once

#include "model/profile.h"

/* Where the costs of one repetition go in the mean run. Both are by the repetition's slot. */
struct slot_map {
    uint32_t *slots; /* NO_ID for what solving the mean's graph will work out again */
    /* For a procedure that has lines only in other repetitions: the line without a number that
     * takes its exclusive cost as well. Otherwise 0. */
    uint32_t *unnumbered_lines;
};

/* Gives an empty profile its procedures and its shape. Returns a map for each repetition. */
struct slot_map *mean_shape_build(struct profile *mean, const profile_list *repeats);
void slot_maps_free(struct slot_map *maps, size_t count);
