#include "load/hpcxml/costs.h"

#include "model/code.h"
#include "model/values.h"

#include <math.h>

/* Smaller values are ignored. hpcprof starts a minimum at DBL_MIN, which is just below this, and
 * writes DBL_MIN if no thread had a value. */
#define UNSET_MINIMUM 2.3e-308

void costs_init(struct costs *costs, size_t metrics)
{
    array_extend(&costs->top_cell_plus_one, column_count(metrics));
    array_extend(&costs->top_raw_plus_one, metrics);
}

static void push_cell(struct costs *costs, uint32_t column, double value)
{
    array_push(&costs->cells, (struct cell){(uint16_t)column, value});
    array_push(&costs->outer_cell_plus_one, costs->top_cell_plus_one.items[column]);
    costs->top_cell_plus_one.items[column] = (uint32_t)costs->cells.count;
}

/* A value that the file repeats replaces the earlier one, and is not added to it. */
static void set_cell(struct costs *costs, struct costs_mark mark, uint32_t column, double value)
{
    uint32_t top = costs->top_cell_plus_one.items[column];
    if (top > mark.cells)
        costs->cells.items[top - 1].value = value;
    else
        push_cell(costs, column, value);
}

static struct raw_cost *find_or_add_raw(struct costs *costs, struct costs_mark mark,
                                        uint32_t metric)
{
    uint32_t *top = &costs->top_raw_plus_one.items[metric];
    if (*top <= mark.raw) {
        array_push(&costs->raw, (struct raw_cost){.metric = metric, .outer_plus_one = *top});
        *top = (uint32_t)costs->raw.count;
    }
    return &costs->raw.items[*top - 1];
}

void costs_add(struct costs *costs, struct costs_mark mark, const struct column *column,
               double amount)
{
    if (fabs(amount) < UNSET_MINIMUM || column->factor == 0)
        return;
    costs->values_read++;
    if (column->kind == COLUMN_RAW) {
        find_or_add_raw(costs, mark, column->metric)->own += amount * column->factor;
        return;
    }
    if (column_has_side(column, INCLUSIVE))
        set_cell(costs, mark, column_index(column->metric, INCLUSIVE), amount);
    if (column_has_side(column, EXCLUSIVE))
        set_cell(costs, mark, column_index(column->metric, EXCLUSIVE), amount);
}

bool costs_has_exclusive(const struct costs *costs, struct costs_mark outer,
                         struct costs_mark inner)
{
    for (size_t at = outer.cells; at < inner.cells; at++)
        if (column_side(costs->cells.items[at].column) == EXCLUSIVE)
            return true;
    return false;
}

bool costs_has_own_raw(const struct costs *costs, struct costs_mark mark)
{
    for (size_t at = mark.raw; at < costs->raw.count; at++)
        if (costs->raw.items[at].own != 0)
            return true;
    return false;
}

void costs_clear_own_raw(struct costs *costs, struct costs_mark mark)
{
    for (size_t at = mark.raw; at < costs->raw.count; at++)
        costs->raw.items[at].own = 0;
}

static void push_sum(struct costs *costs, uint32_t metric, enum side side, double value)
{
    if (!isfinite(value))
        costs->overflowed = true;
    else if (value != 0)
        push_cell(costs, column_index(metric, side), value);
}

static void pop_cells_into(struct costs *costs, size_t first, struct values *values, uint32_t slot)
{
    if (slot != NO_ID && first < costs->cells.count)
        values_put(values, slot, costs->cells.items + first, costs->cells.count - first);
    while (costs->cells.count > first) {
        uint32_t column = array_pop(&costs->cells).column;
        costs->top_cell_plus_one.items[column] = array_pop(&costs->outer_cell_plus_one);
    }
}

void costs_put_own_raw(struct costs *costs, struct costs_mark mark, struct values *values,
                       uint32_t slot)
{
    size_t first = costs->cells.count;
    for (size_t at = mark.raw; at < costs->raw.count; at++) {
        const struct raw_cost *cost = &costs->raw.items[at];
        push_sum(costs, cost->metric, INCLUSIVE, cost->own);
        push_sum(costs, cost->metric, EXCLUSIVE, cost->own);
    }
    pop_cells_into(costs, first, values, slot);
}

/* Turns the closing scope's raw costs into cells, and adds them to the outer scope's. This works in
 * place: new entries of the outer scope overwrite inner entries that have been read. */
static void add_raw_to_outer(struct costs *costs, struct costs_mark mark, struct costs_mark outer,
                             enum kind kind)
{
    size_t end = costs->raw.count;
    costs->raw.count = mark.raw;
    for (size_t at = mark.raw; at < end; at++) {
        struct raw_cost cost = costs->raw.items[at];
        costs->top_raw_plus_one.items[cost.metric] = cost.outer_plus_one;
        double inclusive = cost.inclusive + cost.own;
        double in_frame = cost.in_frame + cost.own;
        double direct = cost.direct + cost.own;
        push_sum(costs, cost.metric, INCLUSIVE, inclusive);
        push_sum(costs, cost.metric, EXCLUSIVE, kind == KIND_LOOP ? direct : in_frame);

        struct raw_cost *outer_cost = find_or_add_raw(costs, outer, cost.metric);
        outer_cost->inclusive += inclusive;
        if (!kind_is_frame(kind))
            outer_cost->in_frame += in_frame;
        if (!kind_is_frame(kind) && kind != KIND_LOOP)
            outer_cost->direct += kind == KIND_CALL ? direct : in_frame;
    }
}

/* Removes all exclusive cells from the stack. Use this only for the root, since it does not update
 * the links between cells. */
static void drop_exclusive(struct costs *costs)
{
    size_t kept = 0;
    array_each (cell, &costs->cells)
        if (column_side(cell->column) == INCLUSIVE)
            costs->cells.items[kept++] = *cell;
    costs->cells.count = kept;
}

void costs_close(struct costs *costs, struct costs_mark mark, struct costs_mark outer,
                 enum kind kind, struct values *values, uint32_t slot)
{
    add_raw_to_outer(costs, mark, outer, kind);
    if (kind == KIND_TOTAL)
        drop_exclusive(costs);
    pop_cells_into(costs, mark.cells, values, slot);
}

void costs_free(struct costs *costs)
{
    array_free(&costs->cells);
    array_free(&costs->raw);
    array_free(&costs->top_raw_plus_one);
    array_free(&costs->top_cell_plus_one);
    array_free(&costs->outer_cell_plus_one);
}
