#include "view/sort.h"

#include "base/array.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/progress.h"
#include "model/profile.h"
#include "model/values.h"
#include "study/study.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct sort_entry {
    double value, cost, calls; /* the larger goes first */
    const char *name;
    uint32_t line;
    bool by_name;
    struct row *row;
};

static int compare_entries(const void *left, const void *right, void *meter)
{
    if (!meter_step(meter, 1))
        return 0;
    const struct sort_entry *a = *(const struct sort_entry *const *)left;
    const struct sort_entry *b = *(const struct sort_entry *const *)right;
    if (a->value != b->value)
        return COMPARE(b->value, a->value);
    int name_order = a->by_name ? strverscmp(a->name, b->name) : 0;
    if (name_order)
        return name_order;
    if (a->cost != b->cost || a->calls != b->calls)
        return a->cost != b->cost ? COMPARE(b->cost, a->cost) : COMPARE(b->calls, a->calls);
    name_order = strverscmp(a->name, b->name);
    return name_order           ? name_order
           : a->line != b->line ? COMPARE(a->line, b->line)
                                : COMPARE(a->row, b->row);
}

/* Returns what orders rows with equal values: their cost in the sort metric. A row without one is
 * ranked by its share of another metric. Subtracting 2 makes that share negative, so such rows come
 * last. */
static double cost_for_ties(const struct view *view, const struct row *row)
{
    /* For a ratio, row_cost falls back on the default metric. The browser and the reports have
     * different defaults but must sort alike, so row_cost is not used here for a ratio. */
    const struct metric_info *infos = view->study->infos.items;
    bool is_cost = view->order.metric != NO_ID && infos[infos[view->order.metric].base].adds_up;
    double cost = is_cost ? row_cost(view, row) : 0;
    double share = 0;
    for (size_t i = 0; cost == 0 && i < view->study->listed.count && !(share > 0); i++) {
        uint32_t column = column_index(view->study->listed.items[i], INCLUSIVE);
        share = row->values[column] / study_percent_base(view->study, column);
    }
    return cost > 0 ? cost : share > 0 ? share - 2 : -2;
}

static struct sort_entry make_entry(const struct view *view, struct row *row, uint32_t column)
{
    const struct study *study = view->study;
    double value = column == NO_ID ? 0 : row->values[column];
    if (column != NO_ID && study_is_change(study, column) && study_shows_improvements(study))
        value = fabs(value);
    /* Unknown values come last, even if the order is reversed. */
    if (isnan(value))
        value = view->order.reverse ? INFINITY : -INFINITY;
    const struct part *part = row_part(row);
    return (struct sort_entry){
        value,
        cost_for_ties(view, row),
        isnan(row->values[CALLS_COLUMN]) ? 0 : row->values[CALLS_COLUMN],
        profile_text(study->runs[row_run(row)].profile, part->name),
        part->place.line,
        column == NO_ID,
        row,
    };
}

bool sort_rows(const struct view *view, struct row **rows, size_t count,
               struct progress_meter *meter)
{
    uint32_t column = view_sort_column(view);
    struct sort_entry *entries = reallocate(NULL, count, sizeof *entries);
    /* Sort pointers. If qsort sorted the large entries themselves, it would end with a long pass
     * that cannot be interrupted. */
    const struct sort_entry **sorted = reallocate(NULL, count, sizeof *sorted);
    for (size_t i = 0; i < count && meter_step(meter, 1); i++) {
        entries[i] = make_entry(view, rows[i], column);
        sorted[i] = &entries[i];
    }
    if (meter_report(meter))
        qsort_r(sorted, count, sizeof *sorted, compare_entries, meter);
    for (size_t i = 0; i < count && !failed(meter->error); i++) {
        rows[i] = sorted[view->order.reverse ? count - 1 - i : i]->row;
        rows[i]->position = (uint32_t)i;
    }
    free(sorted);
    free(entries);
    return !failed(meter->error);
}
