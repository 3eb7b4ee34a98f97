#include "ui/panes/runs_pane.h"

#include "base/memory.h"
#include "model/values.h"
#include "present/columns.h"
#include "present/number.h"
#include "present/series_words.h"
#include "present/wording.h"
#include "study/compare/loss.h"
#include "study/compare/series.h"
#include "ui/browser.h"
#include "ui/pane.h"
#include "ui/row_paint.h"
#include "ui/term/keys.h"
#include "ui/term/paint.h"
#include "ui/term/scroll.h"
#include "ui/term/theme.h"
#include "view/view.h"

#include <math.h>
#include <stdlib.h>

enum { AXIS_WIDTH = 10, MAX_RUN_WIDTH = 14, MAX_PLOT_HEIGHT = 20, CAPTION_LINES = 3 };

struct runs_pane {
    struct browser *browser;
    int selected; /* the selected run's position in the series */
};

struct plot {
    struct runs_pane *pane;
    const struct study *study;
    const double *values;
    enum side side;
    const char *unit;
    double axis_max; /* the value of a full bar */
    struct area area;
};

static double value_at(const struct plot *plot, int position)
{
    return loss_value_at(plot->study, plot->values, plot->side, (size_t)position);
}

static double ideal_at(const struct plot *plot, int position)
{
    return loss_ideal_at(plot->study, plot->values, plot->side, (size_t)position);
}

static void on_click(void *state, uint32_t position)
{
    ((struct runs_pane *)state)->selected = (int)position;
}

static void paint_centred(struct pen pen, enum style style, const char *text)
{
    if (paint_width(text) > pen_room(&pen))
        return;
    pen.x += (pen_room(&pen) - paint_width(text)) / 2;
    paint(&pen, style, text);
}

/* Draws one run's bar and captions. A line behind the bar marks the ideal cost. If there is room,
 * the bar is narrower than `width`, so that the line shows beside it. */
static void draw_run(const struct plot *plot, int position, int x, int width)
{
    const struct glyphs *glyphs = theme_glyphs();
    int bottom = plot->area.top + plot->area.height - 1;
    bool is_selected = position == plot->pane->selected;
    double ideal_height = ideal_at(plot, position) / plot->axis_max * plot->area.height;
    if (ideal_height >= 0)
        paint_fill(
            &(struct pen){bottom - clamp((int)ceil(ideal_height) - 1, 0, plot->area.height - 1), x,
                          x + width},
            STYLE_KEY, glyphs->rule);
    double value = value_at(plot, position);
    int eighths =
        value > 0 ? (int)fmax(1, round(8 * plot->area.height * (value / plot->axis_max))) : 0;
    int start = x + width / 4;
    int end = x + width - (width < 4 ? width > 1 : width / 4);
    for (int level = 0; level < plot->area.height; level++) {
        if (eighths > 8 * level)
            paint_fill(&(struct pen){bottom - level, start, end},
                       is_selected ? STYLE_WARM : STYLE_COOL,
                       glyphs->vertical_fill[clamp(eighths - 8 * level, 0, 8)]);
        browser_add_target(plot->pane->browser, x,
                           &(struct pen){bottom - level, x + width, x + width},
                           (struct click_target){.kind = TARGET_ITEM,
                                                 .number = (uint32_t)position,
                                                 .on_click = on_click,
                                                 .state = plot->pane});
    }
    char *heading = series_heading(plot->study->settings.series, (size_t)position);
    bool heading_fits = paint_width(heading) < width;
    paint_centred((struct pen){bottom + 1, x, x + width},
                  is_selected ? STYLE_SELECTED : STYLE_TITLE,
                  heading_fits  ? heading
                  : is_selected ? glyphs->pointer
                                : "");
    free(heading);
    if (width >= AXIS_WIDTH)
        paint_centred((struct pen){bottom + 2, x, x + width}, STYLE_PLAIN,
                      number_short(value, plot->unit).text);
}

static void draw_selected_run_numbers(const struct plot *plot, struct pen pen)
{
    const struct series *series = plot->study->settings.series;
    int position = plot->pane->selected;
    struct series_run run = series->runs.items[position];
    double loss = value_at(plot, position) - ideal_at(plot, position);
    paint(&pen, STYLE_TITLE, number_short(value_at(plot, position), plot->unit).text);
    paint_format(&pen, STYLE_KEY, "  %s ", theme_glyphs()->rule);
    paint_format(&pen, STYLE_PLAIN, "%s %s  loss %s  in %s, %u worker%s",
                 series->kind == SERIES_HISTORY ? "at first" : "ideal",
                 number_short(ideal_at(plot, position), plot->unit).text,
                 number_short(loss, plot->unit).text, run.label, run.workers,
                 run.workers > 1 ? "s" : "");
}

static void draw(void *state, struct area area)
{
    struct runs_pane *pane = state;
    const struct tab *tab = current_tab(pane->browser);
    const struct study *study = tab->view->study;
    const struct row *row = tab->cursor ? tab->cursor : &tab->view->root;
    struct metric_info info = study->infos.items[study->loss];
    struct plot plot = {pane,
                        study,
                        row->values,
                        row_paint_side(pane->browser, INCLUSIVE),
                        study->metrics.items[info.base].unit,
                        .area = area_below(area, 1)};
    plot.area.height = clamp(plot.area.height - CAPTION_LINES, 0, MAX_PLOT_HEIGHT);
    char *name = wording_of_row(tab->view, row, area.width / 3, theme_glyphs()->ellipsis);
    char *heading = column_heading(study, info.base);
    paint_title_bar(area, "%s by run: %s %s%s", name, heading,
                    column_side_name(column_index(0, plot.side)),
                    info.adds_up ? ", per worker" : "");
    free(heading);
    free(name);
    draw_selected_run_numbers(
        &plot, pen_in(area, clamp(plot.area.height + CAPTION_LINES, 1, area.height - 1), 1));

    int count = (int)study->run_count;
    for (int position = 0; position < count; position++)
        plot.axis_max =
            fmax(plot.axis_max, fmax(value_at(&plot, position), ideal_at(&plot, position)));
    if (plot.area.height < 1 || !(plot.axis_max > 0))
        return;
    paint_right(&(struct pen){plot.area.top + plot.area.height - 1, area.left, COLS}, AXIS_WIDTH,
                STYLE_FAINT, "0");
    paint_right(&(struct pen){plot.area.top, area.left, COLS}, AXIS_WIDTH, STYLE_FAINT,
                number_short(plot.axis_max, plot.unit).text);
    int room = clamp(area.width - AXIS_WIDTH - 2, 1, COLS);
    int shown = clamp(count, 1, room);
    int first = clamp(pane->selected - shown / 2, 0, count - shown);
    int width = clamp(room / shown, 1, MAX_RUN_WIDTH);
    for (int at = 0; at < shown; at++)
        draw_run(&plot, first + at, area.left + AXIS_WIDTH + 1 + at * width, width);
}

static bool act(void *state, enum action action)
{
    struct runs_pane *pane = state;
    int count = (int)current_study(pane->browser)->run_count;
    int step = action == ACTION_RIGHT  ? 1
               : action == ACTION_LEFT ? -1
                                       : scroll_distance(action, count);
    pane->selected = clamp(pane->selected + step, 0, count - 1);
    return step != 0;
}

static const struct hint hints[] = {{ACTION_RIGHT, "next run"}, {ACTION_CANCEL, "close"}, {0}};
static const struct pane_guide guide = {
    "The plot of the runs",
    "Each bar is the selected row's cost in one run, and the line behind it is what ideal scaling "
    "would give. The arrows choose a run.",
    hints};
static const struct pane_methods methods = {draw, act, &guide, .free = free};

bool runs_pane_is_open(const struct browser *browser)
{
    return pane_state(browser->side_pane, &methods) != NULL;
}

void runs_pane_toggle(struct browser *browser)
{
    struct runs_pane pane = {browser, (int)current_study(browser)->run_count - 1};
    pane_toggle_side(browser, &methods, &pane, sizeof pane);
}
