#include "view/explore.h"

#include "base/array.h"
#include "base/index.h"
#include "base/memory.h"
#include "base/progress.h"
#include "base/scan.h"
#include "match/matcher.h"
#include "match/pattern.h"
#include "study/run.h"
#include "study/shapes/part.h"
#include "study/study.h"
#include "view/frontier.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_OPENED_ROWS = 2000, MAX_MEMBERS_ON_PATH = 3000000 };

struct row *explore_hot_path(struct view *view, struct row *from)
{
    for (struct row *row = from;;) {
        struct rows children = row_children(view, row);
        struct row *largest = NULL;
        for (uint32_t i = 0; i < children.count; i++)
            if (!largest || row_weight(view, children.at[i]) > row_weight(view, largest))
                largest = children.at[i];
        if (!largest)
            return row->level ? row : NULL;
        double weight = row_weight(view, largest);
        if (row->level && (weight == 0 || 2 * weight < row_weight(view, row) ||
                           !progress_report(view->study->progress, "following the hot path", -1,
                                            &view->study->error)))
            return row;
        row = largest;
    }
}

struct row *explore_last_heavy_row(const struct view *view, const struct row *from, struct row *end)
{
    double min_weight = row_weight(view, view->top) / 50;
    while (end && end->level > from->level + 1 && row_weight(view, end) < min_weight)
        end = end->parent;
    return end;
}

void explore_pick(struct view *view, struct row *from, size_t max_rows)
{
    struct frontier frontier = frontier_by_weight(view);
    from->picked = true;
    frontier_add_children(&frontier, from);
    size_t count = 0;
    for (struct row *row; count < max_rows && (row = frontier_pop(&frontier));) {
        frontier_add_children(&frontier, row);
        for (; !row->picked; row = row->parent, count++)
            row->picked = true;
    }
    frontier_free(&frontier);
}

void explore_open(struct view *view, struct row *from, double min_fraction)
{
    struct frontier frontier = frontier_by_weight(view);
    from->open = true;
    frontier_add_children(&frontier, from);
    struct map opened = {0};
    map_put(&opened, (uintptr_t)from, 0);
    double heaviest = row_weight(view, from);
    size_t shown = 0;
    for (struct row *row; shown < MAX_OPENED_ROWS && (row = frontier_pop(&frontier));) {
        heaviest = fmax(heaviest, row_weight(view, row));
        if (row_weight(view, row) < min_fraction * heaviest)
            break;
        if (row_members_on_path(row) <= MAX_MEMBERS_ON_PATH)
            frontier_add_children(&frontier, row);
        /* Open the row's ancestors. `row->open` cannot end the loop, since a row that was open
         * before may lie inside a closed one. */
        while (map_get(&opened, (uintptr_t)(row = row->parent)) == NO_ID) {
            map_put(&opened, (uintptr_t)row, 0);
            row->open = true;
            shown += row_children(view, row).count;
        }
    }
    map_free(&opened);
    frontier_free(&frontier);
}

bool mark_first_visit(struct visited_nodes *visits, const struct view *view, const struct row *row)
{
    size_t run = row_run(row);
    if (!row->level || !view->study->runs[run].shape->is_unfolded ||
        !part_follows_calls(row_part(row)))
        return true;
    uint64_t key = map_key((uint32_t)run, row_part(row)->node);
    if (map_get(&visits->seen, key) != NO_ID)
        return false;
    map_put(&visits->seen, key, 0);
    return true;
}

/* No child costs more than its parent, so the first match that is found is the costliest. */
struct row *explore_costliest(struct view *view, struct row *from, struct matchers *matchers)
{
    struct frontier frontier = frontier_by_cost(view);
    struct visited_nodes visits = {0};
    frontier_add_children(&frontier, from);
    /* Every procedure has a row at the top of these views, with all its cost. */
    bool top_level_suffices =
        !from->level && (view->layout.kind == VIEW_CALLERS || view->layout.kind == VIEW_CALLEES) &&
        !view->focus;
    struct row *row;
    while ((row = frontier_pop(&frontier)) && !row_matches(matchers, row))
        if (!top_level_suffices && row_leads_to_match(view, matchers, row) &&
            mark_first_visit(&visits, view, row))
            frontier_add_children(&frontier, row);
    map_free(&visits.seen);
    frontier_free(&frontier);
    return row;
}

struct row *explore_costliest_match(struct view *view, struct row *from, const char *pattern,
                                    struct error *error)
{
    struct matchers *matchers = view_matchers(view, pattern);
    struct row *row = explore_costliest(view, from, matchers);
    bool is_valid = matchers_check(matchers, error);
    matchers_free(matchers);
    return is_valid ? row : NULL;
}

struct row *explore_same_procedure(struct view *view, const struct row *other)
{
    size_t run = row_run(other);
    struct matchers *matchers = matchers_new(NULL, view->study->run_count);
    for (size_t at = 0; at < matchers->count; at++)
        matchers->of_run[at] = matcher_for_procedure(
            at == run ? row_part(other)->procedure : NO_PROCEDURE, view->study->runs[at].profile);
    struct row *row = explore_costliest(view, &view->root, matchers);
    matchers_free(matchers);
    return row;
}

struct row *explore_top_row_named(struct view *view, const char *name)
{
    struct rows top_rows = row_children(view, &view->root);
    for (uint32_t i = 0; name && i < top_rows.count; i++)
        if (strcmp(row_facts(view, top_rows.at[i]).name, name) == 0)
            return top_rows.at[i];
    return NULL;
}

struct row *explore_zoom(struct view *view, struct row *from, const char *step, struct error *error)
{
    const char *at = step;
    uint64_t position;
    if (!scan_literal(&at, "row:") || !scan_decimal(&at, &position) || *at)
        return explore_costliest_match(view, from, step, error);
    struct rows children = row_children(view, from);
    return position < children.count ? children.at[position] : NULL;
}

/* `path` has a row for each level. Tries the names of a few rows between the levels `*from` and
 * `end` as zoom patterns, the deepest first. Returns the first pattern that selects its own row,
 * and advances `*from` to that row's level. Returns NULL if no pattern does. */
static char *find_zoom_pattern(struct view *view, struct row *const *path, uint32_t *from,
                               uint32_t end)
{
    for (uint32_t distance = end - *from; distance; distance /= 2) {
        struct row *goal = path[*from + distance];
        assert(goal->parent);
        /* In a recursion the name would lead to the outermost row, so skip the slow test. */
        if (distance > 1 && row_part(goal)->name == row_part(goal->parent)->name)
            continue;
        char *pattern = pattern_for_name(row_facts(view, goal).name);
        if (explore_costliest_match(view, path[*from], pattern, &(struct error){0}) == goal) {
            *from += distance;
            return pattern;
        }
        free(pattern);
    }
    return NULL;
}

/* Whether the browser and a report agree on which row is the costliest. Rows that are sorted by a
 * ratio are weighed by the default metric, which may differ between the two. */
static bool reports_use_same_weights(const struct view *view)
{
    const struct metric_info *infos = view->study->infos.items;
    const struct run *run = &view->study->runs[THIS_RUN];
    return (view->order.metric != NO_ID && infos[infos[view->order.metric].base].adds_up) ||
           run_choose_metric(run, true) == run_choose_metric(run, false);
}

string_list explore_steps_to(struct view *view, struct row *row)
{
    enum { MAX_NAMED_STEPS = 16 };
    size_t max_named = reports_use_same_weights(view) ? MAX_NAMED_STEPS : 0;
    struct row **path = allocate(row->level + 1, sizeof *path);
    for (struct row *above = row; above; above = above->parent)
        path[above->level] = above;
    string_list steps = {0};
    for (uint32_t level = 0; level < row->level;) {
        char *named =
            steps.count < max_named ? find_zoom_pattern(view, path, &level, row->level) : NULL;
        /* This sorts the children, so that their positions are those of the current order. */
        row_children(view, path[level]);
        array_push(&steps, named ? named : format_text("row:%u", path[++level]->position));
    }
    free(path);
    return steps;
}
