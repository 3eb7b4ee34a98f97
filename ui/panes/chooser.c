#include "ui/panes/chooser.h"

#include "base/array.h"
#include "model/values.h"
#include "present/number.h"
#include "study/study.h"
#include "ui/browser.h"
#include "ui/column_keys.h"
#include "ui/panes/page.h"
#include "ui/tabs.h"
#include "ui/term/paint.h"
#include "ui/term/theme.h"

#include <stdio.h>
#include <string.h>

static void draw_entry(struct browser *browser, int position, int y)
{
    enum { TOTAL_WIDTH = 11 };
    const struct study *study = current_study(browser);
    uint32_t at = study->listed.items[position];
    const struct metric *metric = &study->metrics.items[at];
    bool selected = position == browser->page.cursor;
    bool shown = id_list_find(&browser->metrics, at) < browser->metrics.count;
    bool sorts = at == current_tab(browser)->view->order.metric;

    struct pen pen = {y, 0, clamp(COLS * 3 / 5, 0, 64)};
    paint(&pen, STYLE_KEY, selected ? ">" : " ");
    char number[16] = "";
    if (study_is_numbered(study, at))
        snprintf(number, sizeof number, "$%d", position + 1);
    paint_format(&pen, selected ? STYLE_SELECTED : STYLE_PLAIN, "[%c] %-4s%s%s", shown ? 'x' : ' ',
                 number, sorts ? theme_glyphs()->descending : " ", metric->name);
    paint_fill(&pen, selected ? STYLE_SELECTED : STYLE_PLAIN, " ");
    pen.end = COLS;
    paint_right(&pen, TOTAL_WIDTH, STYLE_PLAIN,
                number_short(study->totals[column_of(at, INCLUSIVE)], metric->unit).text);
    const char *unit = number_unit_to_name(metric);
    paint_format(&pen, STYLE_FAINT, " %s %s", unit ? unit : "",
                 metric->description ? metric->description : "");
    browser_add_target(browser, 0, &pen,
                       (struct click_target){.kind = TARGET_ITEM, .number = (uint32_t)position});
}

static void draw(struct browser *browser, struct area area)
{
    int count = (int)current_study(browser)->listed.count;
    int height = area.height - 1;
    int cursor = browser->page.cursor;
    browser->page.first = clamp(browser->page.first, clamp(cursor - height + 1, 0, cursor), cursor);
    browser->rows_area = (struct area){area.top + 1, height};
    paint_rule(area.top, "%d metric%s, with the total of each", count, count == 1 ? "" : "s");
    for (int i = 0; i < height && browser->page.first + i < count; i++)
        draw_entry(browser, browser->page.first + i, area.top + 1 + i);
}

/* Returns whether it was there. */
static bool take_out(id_list *list, uint32_t id)
{
    size_t at = id_list_find(list, id);
    if (at == list->count)
        return false;
    memmove(list->items + at, list->items + at + 1, (--list->count - at) * sizeof *list->items);
    return true;
}

static void lead_with(struct browser *browser, uint32_t metric)
{
    struct tab *tab = current_tab(browser);
    browser->request.metric = current_study(browser)->metrics.items[metric].name;
    if (tab->sort == SORT_CALLS || tab->sort == SORT_NAME)
        tab->sort = SORT_DEFAULT;
    tabs_sort(browser);
    if (!browser->metrics_chosen) {
        columns_choose(browser, NULL);
        return;
    }
    id_list *metrics = &browser->metrics;
    take_out(metrics, metric);
    array_push(metrics, metric);
    memmove(metrics->items + 1, metrics->items, (metrics->count - 1) * sizeof *metrics->items);
    metrics->items[0] = metric;
    columns_rearrange(browser);
}

static void toggle(struct browser *browser, uint32_t metric)
{
    id_list *metrics = &browser->metrics;
    browser->metrics_chosen = true;
    if (!take_out(metrics, metric) || !metrics->count)
        array_push(metrics, metric);
    if (id_list_find(metrics, current_tab(browser)->view->order.metric) == metrics->count)
        lead_with(browser, metrics->items[0]);
    columns_rearrange(browser);
}

static bool act(struct browser *browser, enum action action)
{
    const id_list *listed = &current_study(browser)->listed;
    int *cursor = &browser->page.cursor;
    *cursor = clamp(*cursor + page_distance(action, browser->rows_area.height), 0,
                    (int)listed->count - 1);
    if (action == ACTION_TOGGLE)
        toggle(browser, listed->items[*cursor]);
    if (action == ACTION_ENTER)
        lead_with(browser, listed->items[*cursor]);
    if (action == ACTION_ENTER || action == ACTION_CANCEL || action == ACTION_QUIT ||
        action == ACTION_METRICS || action == ACTION_BACK)
        browser->overlay = NULL;
    return true;
}

static const struct hint hints[] = {
    {ACTION_ENTER, "sort by it"}, {ACTION_TOGGLE, "show or hide"}, {ACTION_QUIT, "close"}, {0}};
static const struct pane chooser_pane = {draw, act, hints};

void chooser_open(struct browser *browser)
{
    const id_list *listed = &current_study(browser)->listed;
    if (!listed->count) {
        browser_say(browser, "This profile has no metrics.");
        return;
    }
    browser->overlay = &chooser_pane;
    browser->page.first = 0;
    browser->page.cursor = (int)id_list_find(listed, current_tab(browser)->view->order.metric);
}
