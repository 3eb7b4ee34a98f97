#include "ui/panes/chooser.h"

#include "base/array.h"
#include "base/memory.h"
#include "model/values.h"
#include "present/number.h"
#include "study/study.h"
#include "ui/browser.h"
#include "ui/column_keys.h"
#include "ui/pane.h"
#include "ui/tabs.h"
#include "ui/term/paint.h"
#include "ui/term/scroll.h"
#include "ui/term/theme.h"

#include <stdio.h>
#include <string.h>

struct chooser {
    struct browser *browser;
    struct scroll scroll;
    int cursor;
};

static void on_click(void *state, uint32_t position);

static void draw_entry(struct chooser *chooser, int position, int y)
{
    struct browser *browser = chooser->browser;
    enum { TOTAL_WIDTH = 11 };
    const struct study *study = current_study(browser);
    uint32_t metric_id = study->listed.items[position];
    const struct metric *metric = &study->metrics.items[metric_id];
    bool is_shown = id_list_find(&browser->shown.metrics, metric_id) < browser->shown.metrics.count;
    bool is_sort_metric = metric_id == current_tab(browser)->view->order.metric;

    struct pen pen = {y, 1, clamp(COLS * 3 / 5, 0, 64)};
    char number[16] = "";
    if (study_is_numbered(study, metric_id))
        snprintf(number, sizeof number, "$%d", position + 1);
    paint_format(&pen, STYLE_PLAIN, "[%c] %-4s%s%s", is_shown ? 'x' : ' ', number,
                 is_sort_metric ? theme_glyphs()->descending : " ", metric->name);
    pen.x = pen.end;
    pen.end = COLS;
    paint_right(&pen, TOTAL_WIDTH, STYLE_PLAIN,
                number_short(study->totals[column_index(metric_id, INCLUSIVE)], metric->unit).text);
    const char *unit = number_heading_unit(metric);
    paint_format(&pen, STYLE_FAINT, " %s %s", unit ? unit : "",
                 metric->description ? metric->description : "");
    browser_add_target(browser, 0, &pen,
                       (struct click_target){.kind = TARGET_ITEM,
                                             .number = (uint32_t)position,
                                             .on_click = on_click,
                                             .state = chooser});
}

static void draw(void *state, struct area area)
{
    struct chooser *chooser = state;
    struct scroll *scroll = &chooser->scroll;
    int count = (int)current_study(chooser->browser)->listed.count;
    scroll_fit(scroll, count, area.height - 1);
    scroll_to(scroll, chooser->cursor, 1);
    paint_title_bar(area, "%d metric%s, with the total of each", count, count == 1 ? "" : "s");
    for (int i = 0; i < scroll->height && scroll->first + i < count; i++)
        draw_entry(chooser, scroll->first + i, area.top + 1 + i);
    paint_selection(area, 1 + chooser->cursor - scroll->first);
}

/* Removes the id, and returns whether it was in the list. */
static bool remove_id(id_list *list, uint32_t id)
{
    size_t at = id_list_find(list, id);
    if (at == list->count)
        return false;
    memmove(list->items + at, list->items + at + 1, (--list->count - at) * sizeof *list->items);
    return true;
}

/* Sorts by the metric, and moves its columns to the front. */
static void sort_by_metric(struct browser *browser, uint32_t metric)
{
    struct tab *tab = current_tab(browser);
    browser->request.metric = current_study(browser)->metrics.items[metric].name;
    if (tab->sort == SORT_CALLS || tab->sort == SORT_NAME)
        tab->sort = SORT_DEFAULT;
    tabs_sort(browser);
    /* In a series, tabs_sort may have made a new study that sorts by a derived metric: the loss
     * against ideal scaling. */
    metric = tab->view->order.metric;
    if (!browser->shown.are_chosen) {
        columns_choose(browser, NULL);
        return;
    }
    id_list *metrics = &browser->shown.metrics;
    remove_id(metrics, metric);
    array_push(metrics, metric);
    memmove(metrics->items + 1, metrics->items, (metrics->count - 1) * sizeof *metrics->items);
    metrics->items[0] = metric;
    columns_rearrange(browser);
}

/* Shows or hides the columns of a metric, but never hides the last metric. If the sort metric is
 * hidden, the rows are sorted by the first that is still shown. */
static void toggle_metric(struct browser *browser, uint32_t metric)
{
    id_list *metrics = &browser->shown.metrics;
    browser->shown.are_chosen = true;
    if (!remove_id(metrics, metric) || !metrics->count)
        array_push(metrics, metric);
    if (id_list_find(metrics, current_tab(browser)->view->order.metric) == metrics->count)
        sort_by_metric(browser, metrics->items[0]);
    columns_rearrange(browser);
}

static void on_click(void *state, uint32_t position)
{
    struct chooser *chooser = state;
    chooser->cursor = (int)position;
    toggle_metric(chooser->browser, current_study(chooser->browser)->listed.items[position]);
}

static bool act(void *state, enum action action)
{
    struct chooser *chooser = state;
    struct browser *browser = chooser->browser;
    const id_list *listed = &current_study(browser)->listed;
    int *cursor = &chooser->cursor;
    *cursor =
        clamp(*cursor + scroll_distance(action, chooser->scroll.height), 0, (int)listed->count - 1);
    if (action == ACTION_TOGGLE)
        toggle_metric(browser, listed->items[*cursor]);
    if (action == ACTION_ENTER)
        sort_by_metric(browser, listed->items[*cursor]);
    if (action != ACTION_ENTER && action != ACTION_METRICS)
        return false;
    pane_close(browser, &browser->overlay);
    return true;
}

static const struct hint hints[] = {
    {ACTION_ENTER, "sort by it"}, {ACTION_TOGGLE, "show or hide"}, {ACTION_CANCEL, "close"}, {0}};
static const struct pane_guide guide = {
    "The metrics",
    "Up and Down choose a metric. Enter sorts the rows by it and makes the summary about it, and "
    "Space shows or hides its columns. Formulas call the metrics $1, $2 and so on.",
    hints};
static const struct pane_methods methods = {draw, act, &guide, .free = free};

void chooser_open(struct browser *browser)
{
    const id_list *listed = &current_study(browser)->listed;
    if (!listed->count) {
        browser_say(browser, "This profile has no metrics.");
        return;
    }
    struct chooser chooser = {
        browser, .cursor = (int)id_list_find(listed, current_tab(browser)->view->order.metric)};
    pane_open(browser, &browser->overlay, &methods, duplicate(&chooser, 1, sizeof chooser));
}
