#include "view/view.h"

#include "base/array.h"
#include "base/memory.h"
#include "match/matcher.h"
#include "match/pattern.h"
#include "model/profile.h"
#include "model/values.h"
#include "study/pairing.h"
#include "study/part.h"
#include "view/sort.h"

#include <math.h>
#include <stdlib.h>

/* A row's children, and all that they own. */
struct children {
    struct part_list lists[RUNS];
    struct row *rows;
    double *values;
    struct row **sorted;
    uint32_t count;
    uint32_t order_age;
};

void view_bind_matchers(const struct view *view, struct pattern *pattern,
                        struct matcher matchers[RUNS])
{
    for (size_t run = 0; run < RUNS; run++) {

        matchers[run] = matcher_for(pattern, view->study->runs[run].profile);
    }
}

void view_free_matchers(struct matcher matchers[RUNS])
{
    for (size_t run = 0; run < RUNS; run++)
        matcher_free(&matchers[run]);
}

bool row_matches(struct matcher matchers[RUNS], const struct row *row)
{
    return row->level && part_matches(&matchers[row_run(row)], row_part(row));
}

bool row_leads_to_match(const struct view *view, struct matcher matchers[RUNS],
                        const struct row *row)
{
    for (size_t run = 0; run < RUNS; run++)
        if (row->parts[run] &&
            methods_of(&view->study->runs[run])->leads_to_match(&matchers[run], row->parts[run]))
            return true;
    return !row->level;
}

static bool is_wanted(struct view *view, const struct row *row)
{
    if (view->focus && row->level == 1 && !row_matches(view->focuses, row))
        return false;
    return !view->filter || row_matches(view->filters, row) ||
           row_leads_to_match(view, view->filters, row);
}

/* One thread has seen only some of the rows. */
static bool is_absent(const struct study *study, const double *values)
{
    if (!study->runs[THIS_RUN].is_one_thread)
        return false;
    for (size_t column = 0; column < column_count(study->measured_count); column++)
        if (fabs(values[column]) > 0)
            return false;
    return true;
}

static void add_row(struct view *view, struct row *parent, struct children *children,
                    const struct part *own, const struct part *theirs)
{
    struct row *row = &children->rows[children->count];
    *row = (struct row){parent,
                        {own, theirs},
                        children->values + children->count * study_width(view->study),
                        .level = parent->level + 1};
    if (!is_wanted(view, row))
        return;
    row->marks = (uint8_t)study_measure(view->study, row->parts, parent->values, row->values);
    if (!is_absent(view->study, row->values))
        children->sorted[children->count++] = row;
}

/* Makes a row for each listed part, or pair of parts. */
static void make_rows(struct view *view, struct row *parent, struct children *children)
{
    const struct part_list *own = &children->lists[THIS_RUN];
    const struct part_list *theirs = &children->lists[BASELINE];
    size_t most = own->parts.count + theirs->parts.count;
    children->rows = reallocate(NULL, most, sizeof *children->rows);
    children->sorted = reallocate(NULL, most, sizeof *children->sorted);
    children->values = reallocate(NULL, most * study_width(view->study), sizeof *children->values);

    uint32_t *twins =
        theirs->parts.count ? pair_parts(view->study, children->lists, parent->values) : NULL;
    bool *paired = allocate(theirs->parts.count, sizeof *paired);
    for (size_t at = 0; at < own->parts.count; at++) {
        /* Only a view that is being made can be given up. */
        if (!parent->level && !study_goes_on(view->study, "making rows", (double)at / (double)most))
            break;
        uint32_t twin = twins ? twins[at] : NO_ID;
        add_row(view, parent, children, &own->parts.items[at],
                twin == NO_ID ? NULL : &theirs->parts.items[twin]);
        if (twin != NO_ID)
            paired[twin] = true;
    }
    for (size_t at = 0; at < theirs->parts.count; at++)
        if (!paired[at])
            add_row(view, parent, children, NULL, &theirs->parts.items[at]);
    free(paired);
    free(twins);
}

static struct rows sorted_rows(const struct view *view, struct children *children)
{
    if (children->order_age != view->order_age)
        sort_rows(view, children->sorted, children->count);
    children->order_age = view->order_age;
    return (struct rows){children->sorted, children->count};
}

struct rows row_children(struct view *view, struct row *row)
{
    if (row->children)
        return sorted_rows(view, row->children);
    struct children *children = row->children = allocate(1, sizeof *children);
    for (size_t at = 0; at < view->study->run_count; at++) {
        struct run *run = &view->study->runs[at];
        if (!row->level)
            methods_of(run)->list_top(run, &view->layout, &children->lists[at]);
        else if (row->parts[at])
            methods_of(run)->list_children(run, row->parts[at], &children->lists[at]);
    }
    make_rows(view, row, children);
    return sorted_rows(view, children);
}

struct rows row_split_by_site(struct view *view, const struct row *row, struct row *holder)
{
    struct children *children = allocate(1, sizeof *children);
    *holder = (struct row){.children = children};
    const struct part *part = row->parts[THIS_RUN];
    struct run *run = &view->study->runs[THIS_RUN];
    if (part && part->parent && part_direction(part) != INTO_CONTEXTS)
        methods_of(run)->list_sites(run, part, &children->lists[THIS_RUN]);
    make_rows(view, row->parent, children);
    return sorted_rows(view, children);
}

struct rows row_known_children(const struct row *row)
{
    return row->children ? (struct rows){row->children->sorted, row->children->count}
                         : (struct rows){0};
}

bool row_can_open(struct view *view, const struct row *row)
{
    if (row->children)
        return row->children->count > 0;
    if (view->filter)
        return row_leads_to_match(view, view->filters, row);
    for (size_t at = 0; at < view->study->run_count; at++) {
        struct run *run = &view->study->runs[at];
        if (row->parts[at] && methods_of(run)->has_children(run, row->parts[at]))
            return true;
    }
    return !row->level;
}

void row_forget_children(struct row *row)
{
    ARRAY(struct children *) doomed = {0};
    if (row->children)
        array_push(&doomed, row->children);
    row->children = NULL;
    while (doomed.count) {
        struct children *children = array_pop(&doomed);
        for (uint32_t at = 0; at < children->count; at++)
            if (children->rows[at].children)
                array_push(&doomed, children->rows[at].children);
        for (size_t run = 0; run < RUNS; run++)
            part_list_free(&children->lists[run]);
        free(children->rows);
        free(children->values);
        free(children->sorted);
        free(children);
    }
    array_free(&doomed);
}

struct view *view_new(struct study *study, struct layout layout, struct order order,
                      const char *filter, const char *focus, struct error *error)
{
    struct view *view = allocate(1, sizeof *view);
    *view = (struct view){study,
                          layout,
                          order,
                          1,
                          .root = {.values = study->totals, .open = true},
                          .top = &view->root};
    if (filter)
        view_bind_matchers(view, view->filter = pattern_new(filter), view->filters);
    if (focus)
        view_bind_matchers(view, view->focus = pattern_new(focus), view->focuses);

    struct rows rows = row_children(view, &view->root);
    /* Every name has to be tried before a pattern can be called sound. */
    for (uint32_t i = 0; filter && i < rows.count; i++)
        row_leads_to_match(view, view->filters, rows.at[i]);
    if ((!filter || matcher_check(view->filters, RUNS, error)) &&
        (!focus || matcher_check(view->focuses, RUNS, error)))
        return view;
    view_free(view);
    return NULL;
}

void view_free(struct view *view)
{
    if (!view)
        return;
    row_forget_children(&view->root);
    view_free_matchers(view->filters);
    view_free_matchers(view->focuses);
    pattern_free(view->filter);
    pattern_free(view->focus);
    free(view);
}

const char *view_why_no_calls(const struct view *view)
{
    enum view_kind kind = view->layout.kind;
    const struct run *run = &view->study->runs[THIS_RUN];
    bool matters = kind == VIEW_TREE ? run->roots_overlap || run->profile->shape == SHAPE_GRAPH
                                     : kind != VIEW_FLAT;
    return matters ? run->profile->why_no_calls : NULL;
}

uint32_t view_sort_column(const struct view *view)
{
    struct order order = view->order;
    if (order.key == SORT_CALLS)
        return CALLS_COLUMN;
    if (order.key == SORT_NAME || order.metric == NO_ID)
        return NO_ID;
    bool exclusive = order.key == SORT_EXCLUSIVE ||
                     (order.key == SORT_DEFAULT && view->layout.kind == VIEW_FLAT);
    enum side side = exclusive ? EXCLUSIVE : INCLUSIVE;
    return column_of(order.metric,
                     view->study->metrics.items[order.metric].lacks[side] ? !side : side);
}

void view_set_order(struct view *view, struct order order)
{
    view->order = order;
    view->order_age++;
}

struct row_facts row_facts(const struct view *view, const struct row *row)
{
    const struct profile *profile = view->study->runs[row_run(row)].profile;
    const struct part *part = row_part(row);
    const struct procedure *procedure = &profile->procedures.items[part->procedure];
    bool is_procedure = part_is_procedure(part);
    struct place place = is_procedure ? procedure->place : part->place;
    struct place site = is_procedure ? part->place : (struct place){0};
    name_id module = part->role == ROLE_LINE ? part->container : procedure->module;
    if (part->kind == KIND_MODULE)
        module = part->role == ROLE_GROUP ? part->container : part->name;
    return (struct row_facts){
        .kind = part->kind,
        .name = profile_text(profile, part->name),
        .module = profile_text(profile, module),
        .procedure = is_procedure ? "" : profile_text(profile, procedure->name),
        .file = profile_text(profile, place.file),
        .line = part->role == ROLE_UNPLACED ? 0 : place.line,
        .site_file = profile_text(profile, site.file),
        .site_line = site.line,
        .address = is_procedure ? procedure->address : 0,
    };
}

const char *row_remark(const struct view *view, const struct row *row)
{
    if (view->study->run_count == RUNS && !(row->parts[THIS_RUN] && row->parts[BASELINE]))
        return row->parts[THIS_RUN] ? " [new]" : " [gone]";
    if (row_part(row)->role == ROLE_UNPLACED)
        return " [no line]";
    return row_part(row)->kind == KIND_INLINED ? " [inlined]" : "";
}

bool row_is_estimated(const struct view *view, const struct row *row, uint32_t column)
{
    if (column == CALLS_COLUMN)
        return row->marks & ESTIMATED_CALLS;
    /* However it was shared out on the way, all of the total is no estimate. */
    const double rounding = 1e-9;
    double total = view->study->totals[column];
    bool is_all = view->study->roles.items[column_metric(column)].adds_up &&
                  fabs(row->values[column] - total) <= rounding * fabs(total);
    return (row->marks & estimated_mark(column)) && !is_all && fabs(row->values[column]) > 0;
}

double row_cost(const struct view *view, const struct row *row)
{
    uint32_t column = study_cost_column(view->study, view->order.metric);
    return column == NO_ID || isnan(row->values[column]) ? 0 : fabs(row->values[column]);
}
