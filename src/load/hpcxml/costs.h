/* A stack of the values of the open scopes. When a scope closes, its values go to the profile, and
 * its raw costs are added to the enclosing scope. A raw cost is a value of a COLUMN_RAW column,
 * which does not include the scopes inside. */
#pragma once

#include "base/array.h"
#include "load/hpcxml/columns.h"

struct raw_cost {
    uint32_t metric;
    uint32_t outer_plus_one; /* the same metric's entry in an enclosing scope */
    double own;              /* the value that the file gives for the scope itself */
    double inclusive;        /* the cost of the scopes inside it; this excludes `own` */
    double in_frame;         /* like `inclusive`, but without called or inlined frames */
    double direct;           /* like `in_frame`, but also without inner loops */
};

/* Where a scope's values start on the stack. */
struct costs_mark {
    uint32_t cells, raw;
};

struct costs {
    ARRAY(struct cell) cells;    /* the open scopes' values, except raw costs */
    id_list outer_cell_plus_one; /* for each cell, the same column's cell in an enclosing scope */
    ARRAY(struct raw_cost) raw;
    id_list top_cell_plus_one; /* by column: its innermost entry in `cells` */
    id_list top_raw_plus_one;  /* by metric: its innermost entry in `raw` */
    size_t values_read;        /* how many were added, except zeros and those of unused columns */
    bool overflowed;           /* some sum became infinite */
};

/* Initialises a zeroed struct. */
void costs_init(struct costs *costs, size_t metrics);

static inline struct costs_mark costs_open(const struct costs *costs)
{
    return (struct costs_mark){(uint32_t)costs->cells.count, (uint32_t)costs->raw.count};
}

/* Whether the scope that starts at `outer` has an exclusive value, not counting raw costs. `inner`
 * is the mark of its open child. */
bool costs_has_exclusive(const struct costs *costs, struct costs_mark outer,
                         struct costs_mark inner);

/* These take the innermost scope's mark. "Own raw" is the field `own` of its raw costs, which
 * costs_put_own_raw stores in `slot` as both inclusive and exclusive cost. */
void costs_add(struct costs *costs, struct costs_mark mark, const struct column *column,
               double amount);
bool costs_has_own_raw(const struct costs *costs, struct costs_mark mark);
void costs_put_own_raw(struct costs *costs, struct costs_mark mark, struct values *values,
                       uint32_t slot);
void costs_clear_own_raw(struct costs *costs, struct costs_mark mark);

/* Ends the innermost scope, and stores its values in `slot` unless that is NO_ID. `mark` and `kind`
 * are the scope's own, and `outer` is the enclosing scope's mark. */
void costs_close(struct costs *costs, struct costs_mark mark, struct costs_mark outer,
                 enum kind kind, struct values *values, uint32_t slot);
void costs_free(struct costs *costs);
