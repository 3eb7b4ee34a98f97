#include "ui/column_keys.h"

#include "base/array.h"
#include "model/values.h"
#include "present/columns.h"
#include "study/study.h"
#include "study/threads/lanes.h"
#include "study/threads/spread.h"
#include "ui/browser.h"
#include "ui/table_layout.h"
#include "ui/tabs.h"
#include "view/view.h"
#include "view/walk.h"

#include <string.h>

/* Returns the number of shown columns if the rows are sorted by none of them, as by name. */
static size_t sort_column_index(struct browser *browser)
{
    return id_list_find(&browser->shown.columns, view_sort_column(current_tab(browser)->view));
}

static void scroll_to_sort_column(struct browser *browser)
{
    size_t sorted = sort_column_index(browser);
    if (sorted == browser->shown.columns.count)
        return;
    if (sorted < browser->shown.first)
        browser->shown.first = sorted;
    while (browser->shown.first < sorted &&
           browser->shown.first + table_lay_out(browser).count <= sorted)
        browser->shown.first++;
}

void columns_rearrange(struct browser *browser)
{
    array_free(&browser->shown.columns);
    enum side first_side = browser->request.layout.kind == VIEW_FLAT ? EXCLUSIVE : INCLUSIVE;
    browser->shown.columns =
        columns_by_metric(current_study(browser), &browser->shown.metrics, first_side);
    uint32_t sorted = view_sort_column(current_tab(browser)->view);
    if (sorted != NO_ID && sort_column_index(browser) == browser->shown.columns.count)
        array_push(&browser->shown.columns, sorted);
    browser->shown.first = 0;
    scroll_to_sort_column(browser);
}

static bool has_metric_named(const struct study *study, const id_list *metrics, const char *name)
{
    array_each (metric, metrics)
        if (strcmp(study->metrics.items[*metric].name, name) == 0)
            return true;
    return false;
}

void columns_choose(struct browser *browser, const struct study *old_study)
{
    const struct study *study = current_study(browser);
    id_list metrics = columns_default_metrics(study, current_tab(browser)->view->order.metric);
    if (old_study && browser->shown.are_chosen) {
        /* Keep the default metrics that are new in this study, and add those that the user chose.
         * Metrics are matched by name, since their numbers differ between studies. */
        size_t kept = 0;
        array_each (metric, &metrics)
            if (!has_metric_named(old_study, &old_study->listed,
                                  study->metrics.items[*metric].name))
                metrics.items[kept++] = *metric;
        metrics.count = kept;
        array_each (old, &browser->shown.metrics)
            array_each (metric, &study->listed)
                if (strcmp(study->metrics.items[*metric].name,
                           old_study->metrics.items[*old].name) == 0)
                    array_push(&metrics, *metric);
    }
    array_free(&browser->shown.metrics);
    browser->shown.metrics = metrics;
    columns_rearrange(browser);
}

void columns_sort_by(struct browser *browser, uint32_t column)
{
    struct tab *tab = current_tab(browser);
    tab->reverse = false;
    if (column == NO_ID || column == CALLS_COLUMN) {
        tab->sort = column == NO_ID ? SORT_NAME : SORT_CALLS;
    } else {
        tab->sort = column_side(column) == INCLUSIVE ? SORT_INCLUSIVE : SORT_EXCLUSIVE;
        browser->request.metric = current_study(browser)->metrics.items[column_metric(column)].name;
    }
    tabs_sort(browser);
    scroll_to_sort_column(browser);
}

void columns_toggle_imbalance(struct browser *browser)
{
    const struct study *study = current_study(browser);
    uint32_t metric = current_tab(browser)->view->order.metric;
    bool is_on = study->first_spread_metric != NO_ID;
    if (!is_on &&
        (metric == NO_ID || (study_profile(study)->threads.count < 2 &&
                             !spread_is_stored(study, study->infos.items[metric].base)))) {
        browser_say(browser, "This profile has no values for single ranks or threads.");
        return;
    }
    struct request change = tabs_copy_request(browser);
    const char *base_name = study->metrics.items[study->infos.items[metric].base].name;
    change.study.imbalance = is_on ? NULL : base_name;
    change.metric =
        is_on
            ? base_name
            : study_make_metric_name(study, spread_imbalance_info(study->infos.items[metric].base));
    if (tabs_apply(browser, change) && !is_on && change.layout.kind == VIEW_FLAT)
        current_tab(browser)->cursor = walk_first(current_tab(browser)->view);
}

static void cycle_per_unit(struct browser *browser)
{
    struct request change = tabs_copy_request(browser);
    change.study.per = (change.study.per + 1) % PER_COUNT;
    if (tabs_apply(browser, change))
        browser_say(browser, "The plot (%s) and the imbalance (%s) now count each %s.",
                    action_key_name(ACTION_THREADS).text, action_key_name(ACTION_IMBALANCE).text,
                    per_names[browser->request.study.per]);
}

bool columns_act(struct browser *browser, enum action action)
{
    const id_list *columns = &browser->shown.columns;
    size_t sorted = sort_column_index(browser);
    switch (action) {
    case ACTION_SORT_LEFT:
        columns_sort_by(browser,
                        sorted && sorted < columns->count ? columns->items[sorted - 1] : NO_ID);
        break;
    case ACTION_SORT_RIGHT:
        if (columns->count && sorted + 1 != columns->count)
            columns_sort_by(browser, columns->items[sorted < columns->count ? sorted + 1 : 0]);
        break;
    case ACTION_REVERSE:
        current_tab(browser)->reverse ^= true;
        tabs_sort(browser);
        break;
    case ACTION_COLUMNS_LEFT:
        browser->shown.first -= browser->shown.first > 0;
        break;
    case ACTION_COLUMNS_RIGHT:
        browser->shown.first +=
            browser->shown.first + table_lay_out(browser).count < columns->count;
        break;
    case ACTION_IMBALANCE:
        columns_toggle_imbalance(browser);
        break;
    case ACTION_PER:
        cycle_per_unit(browser);
        break;
    default:
        return false;
    }
    return true;
}

void shown_columns_free(struct shown_columns *shown)
{
    array_free(&shown->metrics);
    array_free(&shown->columns);
}
