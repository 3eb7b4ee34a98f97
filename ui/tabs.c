#include "ui/tabs.h"

#include "base/array.h"
#include "base/error.h"
#include "study/spread.h"
#include "study/study.h"
#include "ui/cli/session.h"
#include "ui/column_keys.h"
#include "view/request.h"
#include "view/row_path.h"
#include "view/search.h"
#include "view/source.h"
#include "view/view.h"
#include "view/walk.h"

#include <string.h>

text_list text_list_copy(const text_list *list)
{
    text_list copy = {0};
    array_each (text, list)
        array_push(&copy, *text);
    return copy;
}

static struct request copy_request(const struct request *request)
{
    struct request copy = *request;
    copy.study.hide = text_list_copy(&request->study.hide);
    copy.study.derive = text_list_copy(&request->study.derive);
    copy.zoom = (text_list){0};
    return copy;
}

static void free_request(struct request *request)
{
    array_free(&request->study.hide);
    array_free(&request->study.derive);
}

struct request tabs_copy_request(const struct browser *browser)
{
    return copy_request(&browser->request);
}

void tabs_start(struct browser *browser)
{
    struct session *session = browser->session;
    struct request *request = &browser->request;
    const struct study *study = session->study;
    *request = copy_request(&session->options->request);
    for (enum view_kind kind = 0; kind < VIEW_KINDS; kind++)
        browser->tabs[kind] = (struct tab){.sort = request->sort, .reverse = request->reverse};
    struct tab *tab = current_tab(browser);
    tab->view = session->view;
    tab->cursor = walk_first(tab->view);
    session->view = NULL;

    if (tab->view->order.metric != NO_ID)
        request->metric = study->metrics.items[tab->view->order.metric].name;
    if (study->minimum != NO_ID)
        request->study.imbalance = study->metrics.items[study->roles.items[study->minimum].of].name;
    columns_choose(browser, NULL);
}

void tabs_forget_rows(struct browser *browser)
{
    search_free(&browser->search);
    browser->targets.count = 0;
    source_close(&browser->source.file);
    row_forget_children(&browser->source.sites);
    browser->source.row = NULL;
    spread_free(browser->threads.spreads);
    browser->threads.row = NULL;
}

static void forget(struct tab *tab)
{
    array_free(&tab->memory.open);
    array_free(&tab->memory.top);
    array_free(&tab->memory.cursor);
}

static void memorise(struct tab *tab)
{
    if (!tab->view)
        return;
    forget(tab);
    tab->memory.open = open_rows_of(tab->view);
    tab->memory.top = row_path_to(tab->view->top);
    tab->memory.cursor = row_path_to(tab->cursor);
}

static void drop_view(struct tab *tab)
{
    view_free(tab->view);
    tab->view = NULL;
    tab->cursor = tab->first = NULL;
}

void tabs_free(struct browser *browser)
{
    tabs_forget_rows(browser);
    for (enum view_kind kind = 0; kind < VIEW_KINDS; kind++) {
        drop_view(&browser->tabs[kind]);
        forget(&browser->tabs[kind]);
    }
    free_request(&browser->request);
}

/* Makes the tab's view as its memory has it. A view that the tab still has is not freed. */
static bool open_view(struct tab *tab, struct request request, struct study *study,
                      struct error *error)
{
    request.sort = tab->sort;
    request.reverse = tab->reverse;
    struct view *view = request_view(&request, study, error);
    if (!view)
        return false;
    open_rows_restore(view, &tab->memory.open);
    view->top = row_path_follow(view, &tab->memory.top);
    struct row *cursor = row_path_follow(view, &tab->memory.cursor);
    if (!cursor->level || !row_is_inside(cursor, view->top))
        cursor = walk_first(view);
    if (failed(&study->trouble)) {
        fail(error, "%s", study->trouble.text);
        view_free(view);
        return false;
    }
    if (cursor)
        row_reveal(cursor);
    tab->view = view;
    tab->cursor = cursor;
    tab->first = NULL;
    return true;
}

void tabs_sort(struct browser *browser)
{
    struct tab *tab = current_tab(browser);
    struct order order;
    request_order(&browser->request, current_study(browser), &order, &(struct error){0});
    order.key = tab->sort;
    order.reverse = tab->reverse;
    struct order old = tab->view->order;
    if (old.metric == order.metric && old.key == order.key && old.reverse == order.reverse)
        return;
    view_set_order(tab->view, order);
    tab->first = NULL;
    search_free(&browser->search);
}

bool tabs_select(struct browser *browser, enum view_kind kind)
{
    struct tab *tab = &browser->tabs[kind];
    struct request request = browser->request;
    struct error error = {0};
    request.layout.kind = kind;
    if (!tab->view && !open_view(tab, request, current_study(browser), &error)) {
        browser_warn(browser, "%s", error.text);
        return false;
    }
    browser->request.layout.kind = kind;
    browser->flame &= kind != VIEW_FLAT;
    browser->indent.step = 0;
    search_free(&browser->search);
    tabs_sort(browser);
    columns_rearrange(browser);
    return true;
}

static bool same_texts(const text_list *a, const text_list *b)
{
    return a->count == b->count &&
           (!a->count || memcmp(a->items, b->items, a->count * sizeof *a->items) == 0);
}

static bool needs_new_study(const struct request *old, const struct request *new)
{
    return !same_texts(&old->study.hide, &new->study.hide) ||
           !same_texts(&old->study.derive, &new->study.derive) ||
           old->study.thread != new->study.thread || old->study.imbalance != new->study.imbalance;
}

/* The other tabs' views are made again when they are next shown. */
static bool remake(struct browser *browser, struct request change)
{
    struct session *session = browser->session;
    struct error error = {0};
    struct study *old_study = session->study;
    struct study *study = old_study;
    if (needs_new_study(&browser->request, &change))
        study = request_study(&change, session->profile, session->baseline, old_study->progress,
                              &error);
    for (enum view_kind kind = 0; kind < VIEW_KINDS; kind++)
        memorise(&browser->tabs[kind]);
    if (change.layout.grouping != browser->request.layout.grouping)
        forget(&browser->tabs[VIEW_FLAT]);

    struct tab *tab = current_tab(browser);
    struct view *old_view = tab->view;
    if (!study || !open_view(tab, change, study, &error)) {
        browser_warn(browser, "%s", error.text);
        study_free(study == old_study ? NULL : study);
        free_request(&change);
        return false;
    }
    tabs_forget_rows(browser);
    view_free(old_view);
    for (enum view_kind kind = 0; kind < VIEW_KINDS; kind++)
        if (kind != change.layout.kind)
            drop_view(&browser->tabs[kind]);
    free_request(&browser->request);
    browser->request = change;
    browser->indent.step = 0;
    session->study = study;
    if (study != old_study) {
        columns_choose(browser, old_study);
        study_free(old_study);
    }
    return true;
}

bool tabs_apply(struct browser *browser, struct request change)
{
    const struct request *old = &browser->request;
    if (needs_new_study(old, &change) || change.filter != old->filter ||
        change.layout.grouping != old->layout.grouping)
        return remake(browser, change);
    free_request(&change);
    return true;
}
