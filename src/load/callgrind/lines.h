/* Finds a function's source lines. Most functions are short and listed once, so their lines are
 * only searched. They enter the graph's index if the function is long, or comes again. */
#pragma once

#include "base/array.h"
#include "model/profile.h"

struct first_listing {
    uint32_t first, count; /* in the graph's lines */
    bool is_indexed;
};

/* A zeroed one is ready. */
struct callgrind_lines {
    ARRAY(struct first_listing) listings; /* by node */
    uint32_t node;                        /* that was asked for last */
    uint32_t highest;                     /* its line number so far */
};

/* The line is made if there is none. */
uint32_t callgrind_line_slot(struct callgrind_lines *lines, struct profile *profile, uint32_t node,
                             struct place place);
void callgrind_lines_free(struct callgrind_lines *lines);
