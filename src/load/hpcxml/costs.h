/* The values of the scopes that are open, as a stack. A scope's values go to the profile when it
 * closes, and its raw costs then move on to the scope around it. */
#pragma once

#include "base/array.h"
#include "load/hpcxml/columns.h"

struct raw_cost {
    uint32_t metric;
    uint32_t below_plus_one; /* the same metric's entry in a scope further out */
    double own;              /* written in the scope itself */
    double inclusive;
    double in_frame; /* reached without entering a frame */
    double direct;   /* of its statements and regions */
};

/* Where a scope's values start. */
struct costs_mark {
    uint32_t cells, raw;
};

struct costs {
    ARRAY(struct cell) cells;
    id_list cell_below_plus_one; /* for each, the same column's cell in a scope further out */
    ARRAY(struct raw_cost) raw;
    id_list top_cell_plus_one; /* by column */
    id_list top_raw_plus_one;  /* by metric */
    size_t added;              /* how many values were read */
    bool overflowed;
};

/* Makes a zeroed one ready. */
void costs_prepare(struct costs *costs, size_t metrics);

static inline struct costs_mark costs_open(const struct costs *costs)
{
    return (struct costs_mark){(uint32_t)costs->cells.count, (uint32_t)costs->raw.count};
}

/* Whether the scope that starts at `outer` has an exclusive value, and `inner` is the next one. */
bool costs_has_exclusive(const struct costs *costs, struct costs_mark outer,
                         struct costs_mark inner);

/* These take the innermost scope's mark. */
void costs_add(struct costs *costs, struct costs_mark mark, const struct column *column,
               double amount);
bool costs_has_own_raw(const struct costs *costs, struct costs_mark mark);
void costs_put_own_raw(struct costs *costs, struct costs_mark mark, struct values *values,
                       uint32_t slot);
void costs_forget_own_raw(struct costs *costs, struct costs_mark mark);

/* Puts the innermost scope's values in a slot, unless that is NO_ID, and ends the scope. */
void costs_close(struct costs *costs, struct costs_mark mark, struct costs_mark outer,
                 enum kind kind, struct values *values, uint32_t slot);
void costs_free(struct costs *costs);
