#include "ui/tabs.h"

#include "ui/column_keys.h"
#include "view/walk.h"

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
    browser->hotspots.count = 0;
    source_close(&browser->source.file);
    row_forget_children(&browser->source.sites);
    browser->source.row = NULL;
    spread_free(browser->threads.spreads);
    browser->threads.row = NULL;
}

void tabs_free(struct browser *browser)
{
    tabs_forget_rows(browser);
    for (enum view_kind kind = 0; kind < VIEW_KINDS; kind++)
        view_free(browser->tabs[kind].view);
    free_request(&browser->request);
}

static struct view *open_view(struct request request, const struct tab *tab, enum view_kind kind,
                              struct study *study, struct error *error)
{
    request.layout.kind = kind;
    request.sort = tab->sort;
    request.reverse = tab->reverse;
    struct view *view = request_view(&request, study, error);
    if (view && failed(&study->trouble)) {
        fail(error, "%s", study->trouble.text);
        view_free(view);
        return NULL;
    }
    return view;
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
    if (!tab->view) {
        struct error error = {0};
        tab->view = open_view(browser->request, tab, kind, current_study(browser), &error);
        if (!tab->view) {
            browser_warn(browser, "%s", error.text);
            return false;
        }
        tab->cursor = walk_first(tab->view);
    }
    browser->request.layout.kind = kind;
    browser->flame &= kind != VIEW_FLAT;
    browser->indent.step = 0;
    search_free(&browser->search);
    tabs_sort(browser);
    columns_rearrange(browser);
    return true;
}

static struct row *same_row(struct view *view, const struct row *old)
{
    trail way = trail_to(old);
    struct row *row = trail_follow(view, &way);
    array_free(&way);
    return row;
}

static void carry_over(const struct tab *old, struct tab *tab)
{
    struct view *view = tab->view;
    if (old->view->layout.grouping == view->layout.grouping || view->layout.kind != VIEW_FLAT) {
        trail_copy_folds(old->view, view);
        view->top = same_row(view, old->view->top);
        tab->cursor = same_row(view, old->cursor);
    }
    if (!tab->cursor || !tab->cursor->level || !row_is_inside(tab->cursor, view->top))
        tab->cursor = walk_first(view);
    if (tab->cursor)
        row_reveal(tab->cursor);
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

/* Only the current tab is sure to be wanted: with spreads to work out, the others cost too much. */
static bool remake_tabs(struct browser *browser, const struct request *change, struct study *study,
                        struct tab *tabs, struct error *error)
{
    for (enum view_kind kind = 0; kind < VIEW_KINDS; kind++) {
        const struct tab *old = &browser->tabs[kind];
        bool is_current = kind == browser->request.layout.kind;
        tabs[kind] = (struct tab){.sort = old->sort, .reverse = old->reverse};
        if (!is_current && (!old->view || change->imbalance || change->filter))
            continue;
        tabs[kind].view = open_view(*change, old, kind, study, error);
        if (!tabs[kind].view)
            return false;
        carry_over(old, &tabs[kind]);
    }
    return !failed(&study->trouble) || fail(error, "%s", study->trouble.text);
}

bool tabs_apply(struct browser *browser, struct request change)
{
    struct session *session = browser->session;
    struct error error = {0};
    struct study *old_study = session->study;
    struct study *study = needs_new_study(&browser->request, &change)
                              ? request_study(&change, session->profile, session->baseline,
                                              &terminal_progress, &error)
                              : old_study;
    struct tab tabs[VIEW_KINDS] = {0};
    bool done = study && remake_tabs(browser, &change, study, tabs, &error);
    if (done)
        tabs_forget_rows(browser);
    for (enum view_kind kind = 0; kind < VIEW_KINDS; kind++) {
        view_free(done ? browser->tabs[kind].view : tabs[kind].view);
        if (done)
            browser->tabs[kind] = tabs[kind];
    }
    free_request(done ? &browser->request : &change);
    if (done) {
        browser->request = change;
        browser->indent.step = 0;
        session->study = study;
        if (study != old_study)
            columns_choose(browser, old_study);
    } else {
        browser_warn(browser, "%s", error.text);
    }
    if (study != old_study)
        study_free(done ? old_study : study);
    return done;
}

void tabs_need_lines(struct browser *browser)
{
    if (session_need_lines(browser->session))
        tabs_apply(browser, tabs_copy_request(browser));
}
