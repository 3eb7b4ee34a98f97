/* Finds the slot of a function's source line. Most functions are short and appear once, so a linear
 * search is fastest. A function's lines enter the graph's hash index only if it is long or appears
 * again. */
#pragma once

#include "base/array.h"
#include "model/profile.h"

/* The source lines that were added when a function first appeared in the input. */
struct first_listing {
    uint32_t first, count; /* a range of the graph's lines */
    bool is_indexed;       /* the range has been entered into the graph's hash index */
};

/* A zeroed struct is ready for use. */
struct callgrind_lines {
    ARRAY(struct first_listing) listings; /* by node */
    uint32_t node;                        /* the node of the previous lookup */
    uint32_t max_line;                    /* the highest line number of that node so far */
};

/* Returns the slot of the node's line at `place`, and creates that line if necessary. */
uint32_t callgrind_line_slot(struct callgrind_lines *lines, struct profile *profile, uint32_t node,
                             struct place place);
void callgrind_lines_free(struct callgrind_lines *lines);
