#include "ui/tabs.h"

#include "base/array.h"
#include "base/error.h"
#include "model/profile.h"
#include "study/study.h"
#include "ui/browser.h"
#include "ui/cli/session.h"
#include "ui/column_keys.h"
#include "ui/find.h"
#include "ui/overview.h"
#include "ui/pane.h"
#include "ui/summary_cache.h"
#include "ui/table.h"
#include "view/request.h"
#include "view/row_path.h"
#include "view/search.h"
#include "view/view.h"
#include "view/walk.h"

#include <string.h>

const enum action tab_actions[TAB_COUNT] = {ACTION_TREE_VIEW, ACTION_CALLERS_VIEW,
                                            ACTION_CALLEES_VIEW, ACTION_FLAT_VIEW, ACTION_OVERVIEW};

/* The copy has no zoom, because each tab keeps its own as a path of rows. */
static struct request copy_request(const struct request *request)
{
    struct request copy = *request;
    copy.study = study_settings_copy(&request->study);
    copy.zoom = (text_list){0};
    return copy;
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
    *request = copy_request(&session->request);
    for (enum view_kind kind = 0; kind < VIEW_KIND_COUNT; kind++)
        browser->tabs[kind] = (struct tab){.sort = request->sort, .reverse = request->reverse};
    browser->tab = request->layout.kind;
    struct tab *tab = current_tab(browser);
    tab->view = session->view;
    tab->cursor = walk_first(tab->view);
    session->view = NULL;

    if (tab->view->order.metric != NO_ID)
        request->metric = study->metrics.items[tab->view->order.metric].name;
    if (study->first_spread_metric != NO_ID)
        request->study.imbalance =
            study->metrics.items[study->infos.items[study->first_spread_metric].base].name;
    columns_choose(browser, NULL);
}

void tabs_forget_rows(struct browser *browser)
{
    finder_forget_rows(&browser->finder);
    browser->targets.count = 0;
    overview_forget_rows(&browser->overview);
    panes_forget_rows(browser);
}

static void free_saved_position(struct tab *tab)
{
    array_free(&tab->saved.open);
    array_free(&tab->saved.top);
    array_free(&tab->saved.cursor);
}

static void save_position(struct tab *tab)
{
    if (!tab->view)
        return;
    free_saved_position(tab);
    tab->saved.open = open_rows_save(tab->view);
    tab->saved.top = row_path_to(tab->view->top);
    tab->saved.cursor = row_path_to(tab->cursor);
}

static void drop_view(struct tab *tab)
{
    view_free(tab->view);
    tab->view = NULL;
    tab->cursor = tab->first_visible = NULL;
}

void tabs_free(struct browser *browser)
{
    tabs_forget_rows(browser);
    for (uint32_t tab_index = 0; tab_index < TAB_COUNT; tab_index++) {
        drop_view(&browser->tabs[tab_index]);
        free_saved_position(&browser->tabs[tab_index]);
    }
    study_settings_free(&browser->request.study);
    array_free(&browser->inactive_metrics.derive);
}

/* Makes the tab's view, and restores its remembered state. An earlier view is not freed. */
static bool open_view(struct browser *browser, uint32_t tab_index, struct request request,
                      struct study *study, struct error *error)
{
    struct tab *tab = &browser->tabs[tab_index];
    if (tab_index == TAB_OVERVIEW) {
        request.layout = (struct layout){VIEW_FLAT, .grouping = BY_PROCEDURE};
        request.focus = NULL;
    } else {
        request.layout.kind = tab_index;
    }
    request.sort = tab->sort;
    request.reverse = tab->reverse;
    struct view *view = request_open_view(&request, study, error);
    if (!view)
        return false;
    open_rows_restore(view, &tab->saved.open);
    view->top = row_path_follow(view, &tab->saved.top);
    struct row *cursor = row_path_follow(view, &tab->saved.cursor);
    if (!cursor->level || !row_is_inside(cursor, view->top))
        cursor = walk_first(view);
    if (failed(&study->error)) {
        fail(error, "%s", study->error.text);
        view_free(view);
        return false;
    }
    if (cursor)
        row_reveal(cursor);
    tab->view = view;
    tab->cursor = cursor;
    tab->first_visible = NULL;
    return true;
}

static struct sort_order requested_order(struct browser *browser)
{
    struct sort_order order;
    request_sort_order(&browser->request, current_study(browser), &order, &(struct error){0});
    order.key = current_tab(browser)->sort;
    order.reverse = current_tab(browser)->reverse;
    return order;
}

void tabs_sort(struct browser *browser)
{
    struct tab *tab = current_tab(browser);
    if (request_needs_new_study(&browser->request, current_study(browser))) {
        struct request change = tabs_copy_request(browser);
        /* Put the old metric back, so that it stays if the new study cannot be made. */
        browser->request.metric = tab->view->study->metrics.items[tab->view->order.metric].name;
        tabs_apply(browser, change);
    }
    struct sort_order order = requested_order(browser);
    if (orders_equal(tab->view->order, order))
        return;
    tab->view->order = order;
    tab->first_visible = NULL;
    finder_forget_rows(&browser->finder);
}

void tabs_revert_stopped_sort(struct browser *browser)
{
    struct tab *tab = current_tab(browser);
    struct sort_order order = tab->view->order;
    struct sort_order requested = requested_order(browser);
    if (orders_equal(order, requested))
        return;
    if (order.metric != requested.metric)
        browser->request.metric = current_study(browser)->metrics.items[order.metric].name;
    tab->sort = order.key;
    tab->reverse = order.reverse;
    columns_rearrange(browser);
}

struct view *tabs_view(struct browser *browser, uint32_t tab)
{
    struct error error = {0};
    if (!browser->tabs[tab].view &&
        !open_view(browser, tab, browser->request, current_study(browser), &error))
        browser_warn(browser, "%s", error.text);
    return browser->tabs[tab].view;
}

bool tabs_select(struct browser *browser, uint32_t tab)
{
    const struct view *view = tabs_view(browser, tab);
    if (!view)
        return false;
    browser->tab = tab;
    browser->request.layout.kind = view->layout.kind;
    if (view->layout.kind == VIEW_FLAT)
        pane_close(browser, &browser->main_pane);
    if (browser->focus != FOCUS_SIDE || browser->source.is_automatic)
        browser->focus =
            tab == TAB_OVERVIEW && browser->overview.follows_finding ? FOCUS_FINDINGS : FOCUS_ROWS;
    table_reset_indent(&browser->table);
    finder_forget_rows(&browser->finder);
    tabs_sort(browser);
    columns_rearrange(browser);
    return true;
}

/* Rebuilds the current tab's view from `change` and `study`, and takes ownership of both. The study
 * may be the current one, and is NULL if making it has failed. The other tabs' views are made again
 * when they are next shown. */
static bool switch_to_study(struct browser *browser, struct request change, struct study *study,
                            struct error *error)
{
    struct session *session = browser->session;
    struct study *old_study = session->study;
    for (uint32_t tab_index = 0; tab_index < TAB_COUNT; tab_index++)
        save_position(&browser->tabs[tab_index]);
    if (change.layout.grouping != browser->request.layout.grouping)
        free_saved_position(&browser->tabs[VIEW_FLAT]);

    struct tab *tab = current_tab(browser);
    struct view *old_view = tab->view;
    if (!study || !open_view(browser, browser->tab, change, study, error)) {
        browser_warn(browser, "%s", error->text);
        study_free(study == old_study ? NULL : study);
        study_settings_free(&change.study);
        return false;
    }
    tabs_forget_rows(browser);
    view_free(old_view);
    for (uint32_t tab_index = 0; tab_index < TAB_COUNT; tab_index++)
        if (tab_index != browser->tab)
            drop_view(&browser->tabs[tab_index]);
    study_settings_free(&browser->request.study);
    browser->request = change;
    session->study = study;
    if (study != old_study) {
        columns_choose(browser, old_study);
        study_free(old_study);
    }
    return true;
}

static bool rebuild(struct browser *browser, struct request change)
{
    struct session *session = browser->session;
    struct error error = {0};
    struct study *study = session->study;
    if (!study_settings_equal(&browser->request.study, &change.study) ||
        request_needs_new_study(&change, study))
        study = request_open_study(&change, &session->profiles, study, study->progress, &error);
    if (!switch_to_study(browser, change, study, &error))
        return false;
    table_reset_indent(&browser->table);
    return true;
}

bool tabs_replace_profile(struct browser *browser, struct profile *profile)
{
    struct session *session = browser->session;
    struct tab *tab = current_tab(browser);
    struct profile *old_profile = session->profiles.items[THIS_RUN];
    struct request change = tabs_copy_request(browser);
    struct error error = {0};
    row_path first = row_path_to(tab->first_visible);
    summary_cache_free(&browser->summary_cache);
    session->profiles.items[THIS_RUN] = profile;
    struct study *study =
        request_open_study(&change, &session->profiles, NULL, session->study->progress, &error);
    bool is_replaced = switch_to_study(browser, change, study, &error);
    if (is_replaced) {
        struct row *row = row_path_follow(tab->view, &first);
        tab->first_visible = row->level ? row : NULL;
        session->profile = profile;
        profile_replace(old_profile, profile);
        browser_update_threads_text(browser);
    } else {
        session->profiles.items[THIS_RUN] = old_profile;
        profile_free(profile);
    }
    array_free(&first);
    return is_replaced;
}

static bool rebuild_swapping_metrics(struct browser *browser, struct request change)
{
    struct metric_choices outgoing = {change.metric, change.study.imbalance, change.study.derive};
    change.metric = browser->inactive_metrics.metric;
    change.study.imbalance = browser->inactive_metrics.imbalance;
    change.study.derive = text_list_copy(&browser->inactive_metrics.derive);
    if (!rebuild(browser, change)) {
        array_free(&outgoing.derive);
        return false;
    }
    array_free(&browser->inactive_metrics.derive);
    browser->inactive_metrics = outgoing;
    return true;
}

bool tabs_apply(struct browser *browser, struct request change)
{
    const struct request *old = &browser->request;
    bool toggles_range = !old->study.time.range != !change.study.time.range;
    if (toggles_range && browser->session->profile->times.is_separate_metric)
        return rebuild_swapping_metrics(browser, change);
    if (!study_settings_equal(&old->study, &change.study) || change.filter != old->filter ||
        request_needs_new_study(&change, current_study(browser)) ||
        change.layout.grouping != old->layout.grouping)
        return rebuild(browser, change);
    study_settings_free(&change.study);
    return true;
}
