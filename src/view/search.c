#include "view/search.h"

#include "base/array.h"
#include "base/index.h"
#include "match/matcher.h"
#include "match/pattern.h"
#include "study/shapes/part.h"
#include "study/study.h"
#include "view/explore.h"

static uint32_t count_matches_in(struct search *search, const struct row *row)
{
    if (!search->counts_from_tree)
        return row->matches;
    const struct run *run = &search->view->study->runs[THIS_RUN];
    return row_matches(search->matchers, row) +
           run->shape->count_inside(&search->matchers->of_run[THIS_RUN], row->parts[THIS_RUN]);
}

static bool is_worth_entering(struct search *search, struct visited_nodes *visits,
                              const struct row *row)
{
    const struct view *view = search->view;
    if (row->open || row == view->top) {
        /* An open row is on the screen, so it is entered even if its node was visited before. */
        return mark_first_visit(visits, view, row) || row->open;
    }
    /* The callers and callees views list every procedure at the top level, so their closed rows are
     * searched only in a zoom. */
    if (!view->top->level && part_direction(row_part(row)) != INTO_CONTEXTS)
        return false;
    return row_leads_to_match(view, search->matchers, row) && mark_first_visit(visits, view, row);
}

/* Walks down from the view's top through the rows that are worth entering, and sets `matches` in
 * each row that it reaches. */
static void count_in_rows(struct search *search)
{
    struct view *view = search->view;
    struct visited_nodes visits = {0};
    ARRAY(struct row *) pending = {0};
    ARRAY(struct row *) seen = {0};
    array_push(&pending, view->top);
    while (pending.count) {
        struct row *row = array_pop(&pending);
        row->matches = row_matches(search->matchers, row);
        array_push(&seen, row);
        if (!is_worth_entering(search, &visits, row) ||
            !progress_report(view->study->progress, "searching", -1, &view->study->error))
            continue;
        for (struct rows children = row_children(view, row); children.count;)
            array_push(&pending, children.at[--children.count]);
    }
    while (seen.count > 1) {
        struct row *row = array_pop(&seen);
        row->parent->matches += row->matches;
    }
    array_free(&pending);
    array_free(&seen);
    map_free(&visits.seen);
}

/* Sets search->count. Opening a row can add matches, so each step of the search counts again. */
static void count_all_matches(struct search *search)
{
    if (!search->counts_from_tree)
        count_in_rows(search);
    search->count = count_matches_in(search, search->view->top);
}

bool search_start(struct search *search, struct view *view, const char *pattern,
                  struct error *error)
{
    const struct study *study = view->study;
    *search = (struct search){view, .matchers = view_matchers(view, pattern),
                              .meter = study_meter(view->study, "searching")};
    for (size_t run = 0; run < study->run_count; run++)
        search->matchers->of_run[run].meter = &search->meter;
    search->counts_from_tree = view->layout.kind == VIEW_TREE && !study_is_unfolded(study) &&
                               !study_compares(study) && !view_may_omit_rows(view) &&
                               !view->filter && !view->focus;

    count_all_matches(search);
    return matchers_check(search->matchers, error);
}

void search_free(struct search *search)
{
    matchers_free(search->matchers);
    *search = (struct search){0};
}

uint32_t search_rank(struct search *search, struct row *row)
{
    uint32_t before = 0;
    for (; row != search->view->top; row = row->parent) {
        struct rows siblings = row_children(search->view, row->parent);
        for (uint32_t i = 0; i < row->position; i++)
            before += count_matches_in(search, siblings.at[i]);
        before += row_matches(search->matchers, row->parent);
    }
    return before;
}

/* Returns the match that has `rank` matches before it, or NULL. */
static struct row *select_match(struct search *search, uint32_t rank)
{
    struct row *row = rank < search->count ? search->view->top : NULL;
    while (row && !(row_matches(search->matchers, row) && rank-- == 0)) {
        struct rows children = row_children(search->view, row);
        uint32_t at = 0;
        for (uint32_t inside;
             at < children.count && (inside = count_matches_in(search, children.at[at])) <= rank;
             at++)
            rank -= inside;
        row = at < children.count ? children.at[at] : NULL;
    }
    return row;
}

struct row *search_step(struct search *search, struct row *from, bool forward)
{
    count_all_matches(search);
    if (!search->count)
        return NULL;
    uint32_t rank = search_rank(search, from);
    rank += forward ? row_matches(search->matchers, from) : search->count - 1;
    return select_match(search, rank % search->count);
}

struct row *search_costliest(struct search *search)
{
    struct row *top = search->view->top;
    if (!search->count || row_matches(search->matchers, top))
        return select_match(search, 0);
    return explore_costliest(search->view, top, search->matchers);
}
