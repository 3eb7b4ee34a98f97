#include "ui/panes/threads_pane.h"

#include "base/array.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"
#include "model/profile.h"
#include "model/values.h"
#include "present/columns.h"
#include "present/number.h"
#include "present/shorten.h"
#include "present/wording.h"
#include "study/shapes/part.h"
#include "study/threads/lanes.h"
#include "study/threads/run_cache.h"
#include "study/threads/selection.h"
#include "study/threads/spread.h"
#include "ui/browser.h"
#include "ui/navigate.h"
#include "ui/pane.h"
#include "ui/tabs.h"
#include "ui/term/keys.h"
#include "ui/term/paint.h"
#include "ui/term/theme.h"
#include "view/view.h"

#include <math.h>
#include <stdlib.h>

enum { AXIS_WIDTH = 10, WIDEST_BAR = 6, SUMMARY_LINES = 3 };

struct threads_pane {
    struct browser *browser;
    const struct row *row; /* whose values are held */
    uint32_t metric, chosen;
    struct spread spreads[SIDES];
};

struct plot {
    struct threads_pane *pane;
    const struct spread *spread;
    const char *unit;
    double top; /* the value of a full bar */
};

static const struct lanes *current_lanes(const struct browser *browser)
{
    return run_lanes(&current_study(browser)->runs[THIS_RUN]);
}

static const char *label_of(const struct threads_pane *pane, uint32_t lane)
{
    return lanes_label(current_lanes(pane->browser), pane->browser->session->profile, lane);
}

static const struct spread *follow_cursor(struct threads_pane *pane)
{
    struct browser *browser = pane->browser;
    const struct tab *tab = current_tab(browser);
    struct study *study = current_study(browser);
    const struct row *row = tab->cursor ? tab->cursor : &tab->view->root;
    uint32_t metric = study->infos.items[tab->view->order.metric].of;
    struct spread *spread = &pane->spreads[view_sort_side(tab->view, INCLUSIVE)];
    if (row != pane->row || metric != pane->metric) {
        spread_free(pane->spreads);
        pane->row = row;
        pane->metric = metric;
        if (row->parts[THIS_RUN] || !row->level)
            spread_measure(study, row->parts[THIS_RUN], metric, pane->spreads);
        if (!browser->live.has_new_rows || pane->chosen >= spread->count)
            pane->chosen = spread->most;
    }
    return spread->count ? spread : NULL;
}

static void pick(void *state, uint32_t lane)
{
    ((struct threads_pane *)state)->chosen = lane;
}

static void add_target(struct threads_pane *pane, int start, const struct pen *pen, uint32_t lane)
{
    browser_add_target(
        pane->browser, start, pen,
        (struct click_target){.kind = TARGET_ITEM, .number = lane, .pick = pick, .state = pane});
}

static void draw_extreme(const struct plot *plot, int y, const char *word, double value,
                         uint32_t lane)
{
    struct pen pen = pen_on_line(y);
    paint_format(&pen, STYLE_KEY, " %-4s", word);
    paint_right(&pen, AXIS_WIDTH - 1, STYLE_PLAIN, number_short(value, plot->unit).text);
    pen.x += 2;
    if (lane != NO_ID) {
        paint(&pen, STYLE_PLAIN, label_of(plot->pane, lane));
        return;
    }
    double wasted = plot->spread->maximum - value;
    paint_format(&pen, STYLE_PLAIN, "imbalance %s", number_short(wasted, plot->unit).text);
    if (plot->spread->maximum > 0)
        paint_format(&pen, STYLE_PLAIN, ", %s of the max",
                     number_percent(wasted / plot->spread->maximum).text);
}

/* A few threads get a line each. */
static void draw_list(const struct plot *plot, struct area area)
{
    struct threads_pane *pane = plot->pane;
    int label_end = 0;
    for (uint32_t lane = 0; lane < plot->spread->count; lane++) {
        struct pen pen = {area.top + (int)lane, 0, COLS / 2};
        bool chosen = lane == pane->chosen;
        paint(&pen, STYLE_KEY, chosen ? ">" : " ");
        paint(&pen, chosen ? STYLE_SELECTED : STYLE_PLAIN, label_of(plot->pane, lane));
        label_end = clamp(pen.x, label_end, COLS);
    }
    for (uint32_t lane = 0; lane < plot->spread->count; lane++) {
        double value = plot->spread->values[lane];
        struct pen pen = {area.top + (int)lane, label_end, COLS};
        paint_right(&pen, AXIS_WIDTH, STYLE_PLAIN, number_short(value, plot->unit).text);
        pen.x++;
        paint_bar(&pen, pen_room(&pen) - 1, lane == plot->spread->most ? STYLE_HOT : STYLE_COOL,
                  value / plot->top);
        add_target(pane, 0, &pen, lane);
    }
}

static size_t count_bands(const struct spread *spread)
{
    size_t room = (size_t)clamp(COLS - AXIS_WIDTH - 2, 1, COLS);
    return spread->count < room ? spread->count : room;
}

/* Solid up to the least of the band's threads, and shaded on to the most. */
static void draw_band(const struct plot *plot, struct area area, struct spread_band band, int x,
                      int width)
{
    struct threads_pane *pane = plot->pane;
    const struct glyphs *glyphs = theme_glyphs();
    bool chosen = pane->chosen - band.first < band.count;
    double solid = band.minimum > 0 ? ceil(8 * area.height * band.minimum / plot->top - 0.5) : 0;
    double shaded = band.maximum > 0 ? 8 * area.height * band.maximum / plot->top : 0;
    for (int level = 0; level < area.height; level++) {
        int eighths = (int)fmax(0, fmin(8, solid - 8 * level));
        bool is_range = band.count > 1 && eighths < 4 && shaded - 8 * level >= 4;
        struct pen pen = {area.top + area.height - 1 - level, x, x + width - (width > 2)};
        paint_fill(&pen, chosen ? STYLE_HOT : STYLE_COOL,
                   is_range ? glyphs->range : glyphs->upward[eighths]);
        add_target(pane, x, &pen, band.most);
    }
    if (chosen)
        paint(&(struct pen){area.top + area.height, x + (width - 1) / 2, COLS}, STYLE_KEY,
              glyphs->pointer);
}

static void draw_plot(const struct plot *plot, struct area area)
{
    const struct spread *spread = plot->spread;
    uint32_t chosen = plot->pane->chosen;
    size_t bands = count_bands(spread);
    int width = clamp((COLS - AXIS_WIDTH - 2) / (int)bands, 1, WIDEST_BAR);
    area.height--;
    for (size_t band = 0; band < bands; band++)
        draw_band(plot, area, spread_band(spread, band, bands), AXIS_WIDTH + 1 + (int)band * width,
                  width);
    paint_right(&(struct pen){area.top + area.height - 1, 0, COLS}, AXIS_WIDTH, STYLE_FAINT, "0");
    paint_right(&(struct pen){area.top, 0, COLS}, AXIS_WIDTH, STYLE_FAINT,
                number_short(spread->maximum, plot->unit).text);

    const char *label = label_of(plot->pane, chosen);
    char *text =
        format_text("%s: %s", label, number_short(spread->values[chosen], plot->unit).text);
    int pointer =
        AXIS_WIDTH + 1 + (int)spread_band_of(spread, chosen, bands) * width + (width - 1) / 2;
    struct pen pen =
        pointer < COLS / 2
            ? (struct pen){area.top + area.height, pointer + 2, COLS}
            : (struct pen){area.top + area.height, clamp(pointer - 1 - paint_width(text), 0, COLS),
                           pointer - 1};
    paint(&pen, STYLE_TITLE, text);
    free(text);
}

static void draw(void *state, struct area area)
{
    struct threads_pane *pane = state;
    const struct spread *spread = follow_cursor(pane);
    const struct view *view = current_tab(pane->browser)->view;
    const struct metric *metric = &view->study->metrics.items[pane->metric];
    const struct row *row = pane->row;
    char *name = wording_of_row(view, row, COLS / 3, theme_glyphs()->ellipsis);
    const struct lanes *lanes = current_lanes(pane->browser);
    uint32_t column = column_of(0, view_sort_side(view, INCLUSIVE));
    char *helpers = wording_of_helpers(lanes->helpers);
    paint_rule(area.top, "%s by %s: %s %s%s%s%s", name, per_names[lanes->per], metric->name,
               column_side_name(column), row->marks & estimated_mark(column) ? ", estimated" : "",
               *helpers ? ", " : "", helpers);
    free(helpers);
    free(name);
    if (!spread || isnan(spread->maximum) || failed(&view->study->error)) {
        paint(&(struct pen){area.top + 1, 1, COLS}, STYLE_WARNING,
              "This value is not known for single threads.");
        return;
    }
    struct plot plot = {pane, spread, metric->unit, spread->maximum > 0 ? spread->maximum : 1};
    struct area body = {area.top + 1, area.height - 1 - SUMMARY_LINES};
    if (spread->count <= (size_t)clamp(body.height, 0, LINES))
        draw_list(&plot, body);
    else if (body.height > 1)
        draw_plot(&plot, body);
    int y = body.top + body.height;
    draw_extreme(&plot, y, "max", spread->maximum, spread->most);
    draw_extreme(&plot, y + 1, "mean", spread->mean, NO_ID);
    draw_extreme(&plot, y + 2, "min", spread->minimum, spread->least);
}

/* The lane that is shown already leads back to all of them. */
static void show_lane(struct browser *browser, uint32_t lane)
{
    id_list threads = lanes_threads(current_lanes(browser), browser->session->profile, lane);
    char *list = selection_list_of(&threads);
    struct request change = tabs_copy_request(browser);
    bool is_shown = texts_equal(list, change.study.selection.threads);
    change.study.selection =
        (struct selection){.threads = is_shown ? NULL : browser_keep(browser, "%s", list)};
    free(list);
    array_free(&threads);
    if (navigate_apply(browser, change))
        pane_close(browser, &browser->side_pane);
}

static bool act(void *state, enum action action)
{
    struct threads_pane *pane = state;
    bool is_own = action == ACTION_LEFT || action == ACTION_RIGHT || action == ACTION_ENTER ||
                  action_is_for_pane(action);
    const struct spread *spread = is_own ? follow_cursor(pane) : NULL;
    if (!spread)
        return false;
    uint32_t *chosen = &pane->chosen;
    size_t bands = count_bands(spread);
    size_t band = spread_band_of(spread, *chosen, bands) + (action == ACTION_RIGHT ? 1 : bands - 1);
    if (action == ACTION_ENTER)
        show_lane(pane->browser, *chosen);
    else if (action == ACTION_LEFT || action == ACTION_RIGHT)
        *chosen = spread_band(spread, band % bands, bands).most;
    else if (action == ACTION_PANE_NEXT || action == ACTION_PANE_PREVIOUS)
        *chosen = action == ACTION_PANE_NEXT ? spread->most : spread->least;
    else
        *chosen = (uint32_t)((*chosen + (action == ACTION_PANE_DOWN ? 1 : spread->count - 1)) %
                             spread->count);
    return true;
}

static void forget_rows(void *state)
{
    struct threads_pane *pane = state;
    spread_free(pane->spreads);
    pane->row = NULL;
}

static const struct hint hints[] = {
    {ACTION_RIGHT, "pick"},
    {ACTION_ENTER, "show it"},
    {ACTION_IMBALANCE, "sort by imbalance"},
    {ACTION_THREADS, "close"},
    {ACTION_PER, "per"},
    {ACTION_PANE_PREVIOUS, "least"},
    {ACTION_PANE_NEXT, "most"},
    {0},
};
static const struct pane_methods methods = {draw, act, hints, forget_rows, .free = free};

void threads_toggle(struct browser *browser)
{
    if (browser->session->profile->threads.count < 2 ||
        current_tab(browser)->view->order.metric == NO_ID)
        browser_say(browser, "This profile has no values for single ranks or threads.");
    else if (pane_state(browser->side_pane, &methods))
        pane_close(browser, &browser->side_pane);
    else
        pane_open(
            browser, &browser->side_pane, &methods,
            duplicate(&(struct threads_pane){.browser = browser}, 1, sizeof(struct threads_pane)));
}
