#include "view/view.h"

#include "base/array.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/progress.h"
#include "match/matcher.h"
#include "match/pattern.h"
#include "model/instructions.h"
#include "model/profile.h"
#include "model/values.h"
#include "study/compare/pairing.h"
#include "study/shapes/instruction_parts.h"
#include "study/shapes/part.h"
#include "study/shapes/shape.h"
#include "view/sort.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

/* A shorter list is made and sorted too quickly for anyone to stop it. */
enum { MIN_STOPPABLE_ROWS = 1000 };

/* A row's children, and all that they own. */
struct children {
    struct part_list *lists; /* by run */
    size_t list_count;
    part_table parts; /* the parts of `lists`, paired: [row * list_count + run] */
    struct row *rows;
    double *values;
    struct row **sorted;
    uint32_t count;
    struct sort_order order; /* the order that they are now in */
    size_t members_above;    /* how many scopes the parent row and its ancestors add up */
};

struct matchers *view_matchers(const struct view *view, const char *pattern)
{
    struct matchers *matchers = matchers_new(pattern, view->study->run_count);
    for (size_t run = 0; run < matchers->count; run++)
        matchers_bind(matchers, run, view->study->runs[run].profile);
    return matchers;
}

bool row_matches(struct matchers *matchers, const struct row *row)
{
    return row->level && part_matches(&matchers->of_run[row_run(row)], row_part(row));
}

bool row_leads_to_match(const struct view *view, struct matchers *matchers, const struct row *row)
{
    for (size_t run = 0; run < matchers->count; run++)
        if (row->parts[run] && methods_for_part(&view->study->runs[run], row->parts[run])
                                   ->leads_to_match(&matchers->of_run[run], row->parts[run]))
            return true;
    return !row->level;
}

static bool passes_filters(struct view *view, const struct row *row)
{
    if (view->focus && row->level == 1 && !row_matches(view->focus, row))
        return false;
    return !view->filter || row_matches(view->filter, row) ||
           row_leads_to_match(view, view->filter, row);
}

bool view_may_omit_rows(const struct view *view)
{
    const struct run *run = &view->study->runs[THIS_RUN];
    return run->is_partial || view->study->settings.time.range ||
           run->loaded->times.is_separate_metric;
}

/* Whether the row should be left out if it has no cost. A selection of threads or a range of time
 * reaches only some of the rows. If a trace is a separate metric, the tree also has rows just in
 * case the trace refers to them: source lines, and the procedure <hidden>, which hiding appends. */
static bool is_omitted_if_empty(const struct study *study, const struct row *row)
{
    const struct run *run = &study->runs[row_run(row)];
    const struct part *part = row_part(row);
    return study->runs[THIS_RUN].is_partial || study->settings.time.range ||
           (run->loaded->times.is_separate_metric &&
            (part->kind == KIND_LINE || part->type == ROW_NO_LINE ||
             part->procedure >= run->loaded->procedures.count));
}

static bool is_omitted(const struct study *study, const struct row *row)
{
    if (!is_omitted_if_empty(study, row))
        return false;
    for (const struct run *run = study->runs; run < study->runs + study->run_count; run++)
        for (size_t column = 0; column < column_count(run->profile->metrics.count); column++)
            if (fabs(row->values[run->offset + column]) > 0)
                return false;
    return true;
}

/* Measures a row in the next free place of `children`, and keeps it unless it is filtered out or
 * omitted as empty. */
static void add_row(struct view *view, struct row *parent, struct children *children,
                    const struct part *const *parts)
{
    struct row *row = &children->rows[children->count];
    *row =
        (struct row){parent, parts, children->values + children->count * study_width(view->study),
                     .level = parent->level + 1};
    if (!passes_filters(view, row))
        return;
    row->marks = (uint8_t)study_measure(view->study, row->parts, parent->values, row->values);
    if (!is_omitted(view->study, row))
        children->sorted[children->count++] = row;
}

static struct children *new_children(const struct view *view)
{
    struct children *children = allocate(1, sizeof *children);
    children->list_count = view->study->run_count;
    children->lists = allocate(children->list_count, sizeof *children->lists);
    return children;
}

/* Returns the study's meter. If the work may not be stopped, returns one that reports no progress
 * and has `unused_error` in place of the study's error. */
static struct progress_meter make_meter(struct view *view, const char *phase, bool may_stop,
                                        struct error *unused_error)
{
    return may_stop ? study_meter(view->study, phase)
                    : (struct progress_meter){.error = unused_error};
}

static bool sort_children(struct view *view, struct children *children)
{
    struct progress_meter meter =
        make_meter(view, "sorting", children->count >= MIN_STOPPABLE_ROWS, &(struct error){0});
    if (!sort_rows(view, children->sorted, children->count, &meter))
        return false;
    children->order = view->order;
    return true;
}

/* Makes a sorted row for each listed part, paired with the same part in the other runs. Returns
 * false if the user stops it. */
static bool make_rows(struct view *view, struct row *parent, struct children *children)
{
    size_t listed = 0;
    for (size_t run = 0; run < children->list_count; run++)
        listed += children->lists[run].parts.count;
    struct progress_meter meter = make_meter(
        view, "making rows", !parent->level || listed >= MIN_STOPPABLE_ROWS, &(struct error){0});
    children->parts = pair_parts(view->study, children->lists, parent->values, &meter);
    assert(children->list_count);
    size_t row_count = children->parts.count / children->list_count;
    children->rows = reallocate(NULL, row_count, sizeof *children->rows);
    children->sorted = reallocate(NULL, row_count, sizeof *children->sorted);
    children->values =
        reallocate(NULL, row_count * study_width(view->study), sizeof *children->values);
    for (size_t at = 0; at < row_count; at++) {
        meter.fraction = (double)at / (double)row_count;
        if (!meter_report(&meter))
            return false;
        add_row(view, parent, children, children->parts.items + at * children->list_count);
    }
    return sort_children(view, children);
}

/* Sorts the children again if the view's order has changed. If the user stops this sort, the view
 * goes back to the children's order. An error left by earlier work does not have that effect. */
static struct rows sorted_rows(struct view *view, struct children *children)
{
    bool had_failed = failed(&view->study->error);
    if (!orders_equal(children->order, view->order) && !sort_children(view, children) &&
        !had_failed)
        view->order = children->order;
    return (struct rows){children->sorted, children->count};
}

size_t row_members_on_path(const struct row *row)
{
    const struct children *siblings = row->level ? row->parent->children : NULL;
    return siblings ? siblings->members_above + row_part(row)->count : 0;
}

/* Limits the memory of one path. In the callers or callees of a deep recursion, each level lists
 * nearly all of the recursion's frames again. */
static bool may_open(struct view *view, const struct row *row)
{
    const struct run *run = &view->study->runs[row_run(row)];
    size_t limit = LIMIT_PATH_FRAMES + LIMIT_PATH_RATIO * run->shape->count_elements(run->profile);
    return row_members_on_path(row) <= limit ||
           fail(
               &view->study->error,
               "this recursion is too deep to open beyond depth %u (the limit is %zu frames on one "
               "path); the tree view shows all of it",
               row->level - 1, limit);
}

struct rows row_children(struct view *view, struct row *row)
{
    if (row->children)
        return sorted_rows(view, row->children);
    if (!may_open(view, row)) {
        row->open = false;
        return (struct rows){0};
    }
    struct children *children = row->children = new_children(view);
    children->members_above = row_members_on_path(row);
    for (size_t at = 0; at < view->study->run_count; at++) {
        struct run *run = &view->study->runs[at];
        if (!row->level)
            methods_for_layout(run, &view->layout)
                ->list_top(run, &view->layout, &children->lists[at]);
        else if (row->parts[at])
            methods_for_part(run, row->parts[at])
                ->list_children(run, row->parts[at], &children->lists[at]);
    }
    if (make_rows(view, row, children))
        return row_known_children(row);
    row_free_children(row);
    row->open = !row->level;
    return (struct rows){0};
}

struct rows row_split_by_site(struct view *view, const struct row *row, struct row *holder)
{
    struct children *children = new_children(view);
    *holder = (struct row){.children = children};
    const struct part *part = row->parts[THIS_RUN];
    struct run *run = &view->study->runs[THIS_RUN];
    if (part && part->parent && part_direction(part) != INTO_CONTEXTS)
        run->shape->list_sites(run, part, &children->lists[THIS_RUN]);
    return make_rows(view, row->parent, children) ? row_known_children(holder) : (struct rows){0};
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
        return row_leads_to_match(view, view->filter, row);
    for (size_t at = 0; at < view->study->run_count; at++) {
        struct run *run = &view->study->runs[at];
        if (row->parts[at] &&
            methods_for_part(run, row->parts[at])->has_children(run, row->parts[at]))
            return true;
    }
    return !row->level;
}

void row_free_children(struct row *row)
{
    ARRAY(struct children *) pending = {0};
    if (row->children)
        array_push(&pending, row->children);
    row->children = NULL;
    while (pending.count) {
        struct children *children = array_pop(&pending);
        for (uint32_t at = 0; at < children->count; at++)
            if (children->rows[at].children)
                array_push(&pending, children->rows[at].children);
        for (size_t run = 0; run < children->list_count; run++)
            part_list_free(&children->lists[run]);
        free(children->lists);
        array_free(&children->parts);
        free(children->rows);
        free(children->values);
        free(children->sorted);
        free(children);
    }
    array_free(&pending);
}

struct view *view_new(struct study *study, struct layout layout, struct sort_order order,
                      const char *filter, const char *focus, struct error *error)
{
    struct view *view = allocate(1, sizeof *view);
    *view = (struct view){study, layout, order,
                          .root = {.parts = allocate(study->run_count, sizeof(struct part *)),
                                   .values = study->totals,
                                   .open = true},
                          .top = &view->root};
    view->filter = filter ? view_matchers(view, filter) : NULL;
    view->focus = focus ? view_matchers(view, focus) : NULL;

    struct rows rows = row_children(view, &view->root);
    /* A pattern can fail on a particular name. This tries it on the names below the top rows, so
     * that matchers_check sees such a failure. */
    for (uint32_t i = 0; filter && i < rows.count; i++)
        row_leads_to_match(view, view->filter, rows.at[i]);
    if ((!filter || matchers_check(view->filter, error)) &&
        (!focus || matchers_check(view->focus, error)))
        return view;
    view_free(view);
    return NULL;
}

void view_free(struct view *view)
{
    if (!view)
        return;
    row_free_children(&view->root);
    matchers_free(view->filter);
    matchers_free(view->focus);
    free((void *)view->root.parts);
    free(view);
}

const char *view_why_no_calls(const struct view *view)
{
    enum view_kind kind = view->layout.kind;
    const struct run *run = &view->study->runs[THIS_RUN];
    bool needs_calls =
        kind == VIEW_TREE ? run->roots_overlap || run->shape->is_unfolded : kind != VIEW_FLAT;
    return needs_calls ? run->profile->why_no_calls : NULL;
}

const char *view_why_no_instructions(struct view *view)
{
    const struct run *run = &view->study->runs[THIS_RUN];
    if (view->layout.kind != VIEW_FLAT || view->layout.grouping != BY_INSTRUCTION)
        return NULL;
    if (!run->profile->instructions->all.count)
        return instructions_why_none(run->loaded);
    struct rows rows = row_children(view, &view->root);
    for (uint32_t i = 0; i < rows.count; i++) {
        const struct part *part = rows.at[i]->parts[THIS_RUN];
        if (!part || part->type != ROW_INSTRUCTION)
            continue;
        const char *why_no_text =
            run->profile->instructions->files.items[instruction_of_part(run, part)->file]
                .why_no_text;
        if (why_no_text)
            return profile_sprintf(run->profile, "some instructions are only addresses: %s",
                                   why_no_text);
    }
    return NULL;
}

uint32_t view_sort_column(const struct view *view)
{
    struct sort_order order = view->order;
    if (order.key == SORT_CALLS)
        return CALLS_COLUMN;
    if (order.key == SORT_NAME || order.metric == NO_ID)
        return NO_ID;
    bool exclusive = order.key == SORT_EXCLUSIVE ||
                     (order.key == SORT_DEFAULT && view->layout.kind == VIEW_FLAT);
    enum side side = exclusive ? EXCLUSIVE : INCLUSIVE;
    return column_index(order.metric,
                        view->study->metrics.items[order.metric].lacks_side[side] ? !side : side);
}

enum side view_sort_side(const struct view *view, enum side otherwise)
{
    uint32_t sorted = view_sort_column(view);
    return sorted == NO_ID || sorted == CALLS_COLUMN ? otherwise : column_side(sorted);
}

struct row_facts row_facts(const struct view *view, const struct row *row)
{
    const struct profile *profile = view->study->runs[row_run(row)].profile;
    const struct part *part = row_part(row);
    const struct procedure *procedure = &profile->procedures.items[part->procedure];
    bool is_procedure = part_is_procedure(part);
    struct place place = is_procedure ? procedure->place : part->place;
    struct place site = is_procedure ? part->place : (struct place){0};
    const struct run *run = &view->study->runs[row_run(row)];
    name_id module = part_is_inside_procedure(part) ? part->container : procedure->module;
    if (part->kind == KIND_MODULE)
        module = part->type == ROW_GROUP ? part->container : part->name;
    return (struct row_facts){
        .kind = part->kind,
        .name = profile_text(profile, part->name),
        .module = profile_text(profile, module),
        .procedure = is_procedure ? "" : profile_text(profile, procedure->name),
        .file = profile_text(profile, place.file),
        .line = part->type == ROW_NO_LINE || part->type == ROW_NO_INSTRUCTION ? 0 : place.line,
        .site_file = profile_text(profile, site.file),
        .site_line = site.line,
        .address = part->type == ROW_INSTRUCTION ? instruction_of_part(run, part)->start
                   : is_procedure                ? procedure->address
                                                 : 0,
    };
}

bool row_is_new_or_gone(const struct view *view, const struct row *row)
{
    return study_compares(view->study) && !(row->parts[THIS_RUN] && row->parts[BASELINE]);
}

const char *row_name_suffix(const struct view *view, const struct row *row)
{
    if (row_is_new_or_gone(view, row))
        return row->parts[THIS_RUN] ? " [new]" : " [gone]";
    if (row_part(row)->type == ROW_NO_LINE)
        return " [no line]";
    if (row_part(row)->type == ROW_NO_INSTRUCTION)
        return " [no instruction]";
    return row_part(row)->kind == KIND_INLINED ? " [inlined]" : "";
}

bool row_is_estimated(const struct view *view, const struct row *row, uint32_t column)
{
    if (column == CALLS_COLUMN)
        return row->marks & ESTIMATED_CALLS;
    /* A value that equals the total is exact, even if it was reached through estimates. */
    const double tolerance = 1e-9;
    double total = view->study->totals[column];
    bool equals_total = view->study->infos.items[column_metric(column)].adds_up &&
                        fabs(row->values[column] - total) <= tolerance * fabs(total);
    return (row->marks & estimated_mark(column)) && !equals_total && fabs(row->values[column]) > 0;
}

double row_cost(const struct view *view, const struct row *row)
{
    uint32_t column = study_cost_column(view->study, view->order.metric);
    return column == NO_ID || isnan(row->values[column]) ? 0 : fabs(row->values[column]);
}

bool row_weight_is_change(const struct view *view)
{
    uint32_t metric = view->order.metric;
    return metric != NO_ID && view->study->infos.items[metric].adds_up &&
           statistic_is_change(view->study->infos.items[metric].statistic);
}

/* Returns the inclusive value, or the exclusive one if a call graph provides only that. */
static double inclusive_or_exclusive(const struct row *row, uint32_t metric)
{
    const double *sides = &row->values[column_index(metric, INCLUSIVE)];
    double value = isnan(sides[INCLUSIVE]) ? sides[EXCLUSIVE] : sides[INCLUSIVE];
    return isnan(value) ? 0 : value;
}

double row_weight(const struct view *view, const struct row *row)
{
    if (!row_weight_is_change(view))
        return row_cost(view, row);
    double change = inclusive_or_exclusive(row, view->order.metric);
    return study_shows_improvements(view->study) ? fabs(change) : fmax(0, change);
}

double row_weight_bound(const struct view *view, const struct row *row)
{
    if (!row_weight_is_change(view))
        return row_cost(view, row);
    struct compared_metrics compared = study_compared(view->study, view->order.metric);
    return fmax(fabs(inclusive_or_exclusive(row, compared.now)),
                study_shows_improvements(view->study)
                    ? fabs(inclusive_or_exclusive(row, compared.before))
                    : 0);
}

uint32_t view_change_column(const struct view *view)
{
    uint32_t change = study_find_change(view->study, view->order.metric);
    return change == NO_ID ? NO_ID : column_index(change, view_sort_side(view, INCLUSIVE));
}
