/* What a profile measured, and how each measure behaves when contexts are merged. */
#pragma once

#include "base/array.h"
#include "model/expr.h"
#include "model/values.h"

/* What becomes of a stored value in a row that stands for several contexts. */
enum metric_merge {
    MERGE_SUM,
    MERGE_UNKNOWN,  /* it becomes unknown, as a minimum or a deviation does */
    MERGE_AS_TOTAL, /* it takes the total's value, as a thread count does */
};

/* Every field but the name may be left zero, which is the common case. */
struct metric {
    const char *name;
    const char *unit;        /* as the profile spells it, or NULL */
    const char *description; /* or NULL */
    /* the average value of one sample; 0 if the metric is exact or the period unknown */
    double period;

    /* By side: computes the shown value from the row's other shown values, or is NULL. A reference
     * to the formula's own column reads the stored value. The loaded profile owns the formula. */
    struct expr *formula[SIDE_COUNT];

    enum metric_merge merge;
    bool is_sampled; /* the values come from samples, whether or not `period` is known */
    bool lacks_side[SIDE_COUNT]; /* the profile lacks this side, so its values are unknown */
    bool hidden[SIDE_COUNT];     /* on the screen only when asked for */
    bool internal;               /* only an operand of formulas, listed nowhere */
    bool no_percent;             /* a share of the total means nothing */
    bool no_threads;             /* known only for all threads together */
    bool no_propagation; /* the cost is not added to callers, so inclusive equals exclusive */
    /* The value is a net amount, such as bytes allocated minus bytes freed. So a procedure's cost
     * may differ from the sum of the calls to it. */
    bool is_net;
    /* A call may cost more than the total, because the file may lack some exclusive costs. Solving
     * does not cap it. */
    bool may_exceed_total;
    /* The formula gives 0 instead of NaN for a positive stored value, since rounding can make a
     * variance negative. */
    bool never_negative;
};

typedef ARRAY(struct metric) metric_list;

/* Returns the name as a new string, without a unit such as " (usec)". That unit would be wrong,
 * since values are scaled for display. */
char *metric_name_without_unit(const struct metric *metric);

/* Whether the metric's values in several contexts or threads may be added. They may if it is a
 * plain sum, or a linear formula of plain sums. */
bool metric_adds_up(const metric_list *metrics, size_t index);

/* Appends to `order` the columns that have a formula, each after those it reads. A formula that
 * depends on itself through another goes to `circular` instead, and so does every formula that
 * reads it. */
void metrics_order_formulas(const metric_list *metrics, id_list *order, id_list *circular);

/* Turns a row of stored values into shown ones, in place. An unknown value is NaN. `order` comes
 * from metrics_order_formulas. */
void metrics_evaluate(const metric_list *metrics, const id_list *order, double *row,
                      const double *totals);
