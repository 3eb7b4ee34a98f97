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
#include "ui/row_paint.h"
#include "ui/tabs.h"
#include "ui/term/keys.h"
#include "ui/term/paint.h"
#include "ui/term/scroll.h"
#include "ui/term/theme.h"
#include "view/ranking.h"
#include "view/view.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { AXIS_WIDTH = 10, MAX_BAR_WIDTH = 6, MAX_PLOT_HEIGHT = 20, SUMMARY_LINES = 3 };

struct threads_pane {
    struct browser *browser;
    const struct row *row; /* the row whose values are held */
    uint32_t metric;
    uint32_t selected; /* the selected lane */
    enum side side;
    size_t bands; /* the number of bars, or of lines in the list, as last drawn */
    struct spread spreads[SIDE_COUNT];
};

struct plot {
    struct threads_pane *pane;
    const struct spread *spread;
    const char *unit;
    double axis_max; /* the value of a full bar */
};

static const struct lanes *current_lanes(const struct browser *browser)
{
    return run_lanes(&current_study(browser)->runs[THIS_RUN]);
}

static const char *lane_label(const struct threads_pane *pane, uint32_t lane)
{
    return lanes_label(current_lanes(pane->browser), pane->browser->session->profile, lane);
}

/* Returns the selected row's values by lane, or NULL. Measures them if the row or the metric has
 * changed. */
static const struct spread *follow_cursor(struct threads_pane *pane)
{
    struct browser *browser = pane->browser;
    const struct tab *tab = current_tab(browser);
    struct study *study = current_study(browser);
    const struct row *row = tab->cursor ? tab->cursor : &tab->view->root;
    uint32_t metric = study->infos.items[tab->view->order.metric].base;
    pane->side = row_paint_side(browser, INCLUSIVE);
    struct spread *spread = &pane->spreads[pane->side];
    if (row != pane->row || metric != pane->metric) {
        spread_free(pane->spreads);
        pane->row = row;
        pane->metric = metric;
        if (row->parts[THIS_RUN] || !row->level)
            spread_measure(study, row->parts[THIS_RUN], metric, pane->spreads);
        if (!browser->live.was_reloaded || pane->selected >= spread->count)
            pane->selected = spread->max_lane;
    }
    return spread->count ? spread : NULL;
}

static void on_click(void *state, uint32_t lane)
{
    ((struct threads_pane *)state)->selected = lane;
}

static void add_target(struct threads_pane *pane, int start, const struct pen *pen, uint32_t lane)
{
    browser_add_target(
        pane->browser, start, pen,
        (struct click_target){
            .kind = TARGET_ITEM, .number = lane, .on_click = on_click, .state = pane});
}

/* Draws the maximum or minimum with its lane. For the mean, `lane` is NO_ID, and the imbalance is
 * drawn in its place. */
static void draw_statistic(const struct plot *plot, struct pen pen, const char *word, double value,
                           uint32_t lane)
{
    paint_format(&pen, STYLE_KEY, " %-4s", word);
    paint_right(&pen, AXIS_WIDTH - 1, STYLE_PLAIN, number_short(value, plot->unit).text);
    pen.x += 2;
    if (lane != NO_ID) {
        paint(&pen, STYLE_PLAIN, lane_label(plot->pane, lane));
        return;
    }
    double imbalance = plot->spread->maximum - value;
    paint_format(&pen, STYLE_PLAIN, "imbalance %s", number_short(imbalance, plot->unit).text);
    if (plot->spread->maximum > 0)
        paint_format(&pen, STYLE_PLAIN, ", %s of the max",
                     number_percent(imbalance / plot->spread->maximum).text);
}

/* Draws one line for each lane. The area must have room for all lanes. */
static void draw_list(const struct plot *plot, struct area area)
{
    struct threads_pane *pane = plot->pane;
    int label_end = area.left;
    for (uint32_t lane = 0; lane < plot->spread->count; lane++) {
        struct pen pen = pen_in(area, (int)lane, 1);
        pen.end -= area.width / 2;
        paint(&pen, STYLE_PLAIN, lane_label(pane, lane));
        label_end = clamp(pen.x, label_end, COLS);
    }
    for (uint32_t lane = 0; lane < plot->spread->count; lane++) {
        double value = plot->spread->values[lane];
        struct pen pen = pen_in(area, (int)lane, label_end - area.left);
        paint_right(&pen, AXIS_WIDTH, STYLE_PLAIN, number_short(value, plot->unit).text);
        pen.x++;
        paint_bar(&pen, pen_room(&pen) - 1,
                  lane == plot->spread->max_lane ? STYLE_WARM : STYLE_COOL, value / plot->axis_max);
        add_target(pane, area.left, &pen, lane);
    }
    paint_selection(area, (int)pane->selected);
    pane->bands = plot->spread->count;
}

/* Draws one bar for a band, which is a group of adjacent lanes. The bar is solid up to the band's
 * minimum, and shaded up to its maximum. */
static void draw_band(const struct plot *plot, struct area area, struct spread_band band, int x,
                      int width)
{
    struct threads_pane *pane = plot->pane;
    const struct glyphs *glyphs = theme_glyphs();
    bool is_selected = pane->selected - band.first < band.count;
    double solid_eighths =
        band.minimum > 0 ? ceil(8 * area.height * band.minimum / plot->axis_max - 0.5) : 0;
    double shaded_eighths = band.maximum > 0 ? 8 * area.height * band.maximum / plot->axis_max : 0;
    for (int level = 0; level < area.height; level++) {
        int eighths = (int)fmax(0, fmin(8, solid_eighths - 8 * level));
        bool is_shaded = band.count > 1 && eighths < 4 && shaded_eighths - 8 * level >= 4;
        struct pen pen = {area.top + area.height - 1 - level, x, x + width - (width > 2)};
        paint_fill(&pen, is_selected ? STYLE_WARM : STYLE_COOL,
                   is_shaded ? glyphs->range : glyphs->vertical_fill[eighths]);
        add_target(pane, x, &pen, band.max_lane);
    }
    if (is_selected)
        paint(&(struct pen){area.top + area.height, x + (width - 1) / 2, COLS}, STYLE_KEY,
              glyphs->pointer);
}

static void draw_plot(const struct plot *plot, struct area area)
{
    const struct spread *spread = plot->spread;
    uint32_t selected = plot->pane->selected;
    int left = area.left + AXIS_WIDTH + 1;
    int end = area.left + area.width;
    int room = clamp(end - left - 1, 1, COLS);
    size_t max_bands = (size_t)room;
    size_t bands = plot->pane->bands = spread->count < max_bands ? spread->count : max_bands;
    int width = clamp(room / (int)bands, 1, MAX_BAR_WIDTH);
    area.height--;
    for (size_t band = 0; band < bands; band++)
        draw_band(plot, area, spread_band(spread, band, bands), left + (int)band * width, width);
    paint_right(&(struct pen){area.top + area.height - 1, area.left, end}, AXIS_WIDTH, STYLE_FAINT,
                "0");
    paint_right(&(struct pen){area.top, area.left, end}, AXIS_WIDTH, STYLE_FAINT,
                number_short(spread->maximum, plot->unit).text);

    const char *label = lane_label(plot->pane, selected);
    char *text =
        format_text("%s: %s", label, number_short(spread->values[selected], plot->unit).text);
    int pointer_x =
        left + (int)spread_band_of_lane(spread, selected, bands) * width + (width - 1) / 2;
    struct pen pen =
        pointer_x < (area.left + end) / 2
            ? (struct pen){area.top + area.height, pointer_x + 2, end}
            : (struct pen){area.top + area.height,
                           clamp(pointer_x - 1 - paint_width(text), area.left, end), pointer_x - 1};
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
    char *name = wording_of_row(view, row, area.width / 3, theme_glyphs()->ellipsis);
    const struct lanes *lanes = current_lanes(pane->browser);
    uint32_t column = column_index(0, pane->side);
    char *helpers = wording_of_helpers(lanes->helper_count);
    char *heading = column_heading(view->study, pane->metric);
    paint_title_bar(area, "%s by %s: %s %s%s%s%s", name, per_names[lanes->per], heading,
                    column_side_name(column),
                    row->marks & estimated_mark(column) ? ", estimated" : "", *helpers ? ", " : "",
                    helpers);
    free(heading);
    free(helpers);
    free(name);
    if (!spread || isnan(spread->maximum) || failed(&view->study->error)) {
        struct pen pen = pen_in(area, 1, 1);
        paint(&pen, STYLE_WARNING, "This value is not known for single threads.");
        return;
    }
    struct plot plot = {pane, spread, metric->unit, spread->maximum > 0 ? spread->maximum : 1};
    struct area body = area_below(area, 1);
    body.height = clamp(body.height - SUMMARY_LINES, 0, LINES);
    if (spread->count <= (size_t)body.height) {
        body.height = clamp((int)spread->count + 1, 0, body.height);
        draw_list(&plot, body);
    } else if (body.height > 1) {
        body.height = clamp(body.height, 0, MAX_PLOT_HEIGHT);
        draw_plot(&plot, body);
    }
    area = area_below(area, 1 + body.height);
    draw_statistic(&plot, pen_in(area, 0, 0), "max", spread->maximum, spread->max_lane);
    draw_statistic(&plot, pen_in(area, 1, 0), "mean", spread->mean, NO_ID);
    draw_statistic(&plot, pen_in(area, 2, 0), "min", spread->minimum, spread->min_lane);
}

/* Limits all views to the lane's threads, or lifts that limit if it is already in force. */
static void show_lane(struct browser *browser, uint32_t lane)
{
    id_list threads = lanes_threads(current_lanes(browser), browser->session->profile, lane);
    char *list = selection_format_list(&threads);
    struct request change = tabs_copy_request(browser);
    bool is_shown = texts_equal(list, change.study.selection.threads);
    change.study.selection =
        (struct selection){.threads = is_shown ? NULL : browser_intern(browser, "%s", list)};
    free(list);
    array_free(&threads);
    if (navigate_apply(browser, change))
        pane_close(browser, &browser->side_pane);
}

static uint32_t step_by_cost(const struct spread *spread, uint32_t from, bool to_cheaper)
{
    /* ranking_sort drops costs that are not positive, so shift all values above zero. */
    ranked_list lanes = {0};
    for (uint32_t lane = 0; lane < spread->count; lane++)
        array_push(&lanes, (struct ranked){spread->values[lane] - spread->minimum + DBL_MIN, lane});
    ranking_sort(&lanes);
    uint32_t next = ranking_step(&lanes, from, to_cheaper);
    array_free(&lanes);
    return next;
}

static bool act(void *state, enum action action)
{
    struct threads_pane *pane = state;
    bool steps_by_cost = action == ACTION_CHEAPER || action == ACTION_COSTLIER;
    const struct spread *spread =
        steps_by_cost || action_follows_focus(action) ? follow_cursor(pane) : NULL;
    if (!spread)
        return false;
    int bands = clamp((int)pane->bands, 1, (int)spread->count);
    int next_band = (int)spread_band_of_lane(spread, pane->selected, (size_t)bands) +
                    (action == ACTION_RIGHT ? 1 : -1);
    if (action == ACTION_ENTER)
        show_lane(pane->browser, pane->selected);
    else if (action == ACTION_LEFT || action == ACTION_RIGHT)
        pane->selected =
            spread_band(spread, (size_t)clamp(next_band, 0, bands - 1), (size_t)bands).max_lane;
    else if (steps_by_cost)
        pane->selected = step_by_cost(spread, pane->selected, action == ACTION_CHEAPER);
    else
        pane->selected = (uint32_t)clamp((int)pane->selected + scroll_distance(action, LINES / 2),
                                         0, (int)spread->count - 1);
    return true;
}

static void forget_rows(void *state)
{
    struct threads_pane *pane = state;
    spread_free(pane->spreads);
    pane->row = NULL;
}

static const struct hint hints[] = {
    {ACTION_ENTER, "only this one"}, {ACTION_CANCEL, "close"}, {ACTION_CHEAPER, "next by cost"},
    {ACTION_IMBALANCE, "imbalance"}, {ACTION_PER, "per"},      {0}};
static const struct pane_guide guide = {
    "The plot of the workers",
    "It shows the selected row's cost on each worker. Where many share a bar, it is solid up to "
    "the least of them and shaded up to the most. Up and Down choose a worker, and Left and Right "
    "a bar. Enter limits all views to the chosen worker.",
    hints};
static const struct pane_methods methods = {draw,        act,  &guide,
                                            forget_rows, free, .can_step_by_cost = true};

void threads_pane_toggle(struct browser *browser)
{
    struct threads_pane pane = {.browser = browser};
    if (browser->session->profile->threads.count < 2)
        browser_say(browser, "This profile has no values for single ranks or threads.");
    else
        pane_toggle_side(browser, &methods, &pane, sizeof pane);
}
