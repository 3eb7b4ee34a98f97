#include "ui/panes/context_lines.h"

#include "base/error.h"
#include "model/values.h"
#include "present/call_path.h"
#include "present/columns.h"
#include "present/number.h"
#include "present/series_words.h"
#include "study/study.h"
#include "study/threads/lanes.h"
#include "study/threads/run_cache.h"
#include "study/threads/selection.h"
#include "study/threads/spread.h"
#include "ui/clock.h"
#include "ui/overview.h"
#include "ui/summary_cache.h"
#include "ui/tabs.h"
#include "ui/term/keys.h"
#include "ui/term/paint.h"
#include "ui/term/terminal.h"
#include "ui/term/theme.h"
#include "view/explore.h"
#include "view/view.h"

#include <math.h>
#include <stdlib.h>

/* Whether to plot the cost by worker. For a call graph, the plot must recompute the inclusive costs
 * of each thread, which is too slow if there are many threads. */
static bool shows_spread(const struct browser *browser)
{
    enum { MAX_GRAPH_THREADS = 32 };
    const struct study *study = current_study(browser);
    uint32_t threads = study_profile(study)->threads.count;
    return threads > 1 && !study->settings.series && study->first_metric != NO_ID &&
           (threads <= MAX_GRAPH_THREADS || !study_is_unfolded(study));
}

int context_lines_height(const struct browser *browser)
{
    const struct summary *summary = summary_cache_get(browser);
    bool has_one_worker = summary && summary->workers < 2 && !browser->request.study.per &&
                          selection_is_all(browser->summary_cache.request.study.selection);
    bool has_plot = (shows_spread(browser) && !has_one_worker) || browser->request.study.series;
    return 1 + has_plot;
}

bool context_lines_make_while_idle(struct browser *browser)
{
    enum { PAUSE_MILLISECONDS = 200 };
    if (browser->tab != TAB_OVERVIEW || browser->overlay || terminal_has_typed_ahead())
        return false;
    overview_follow_finding(browser);
    const struct tab *tab = current_tab(browser);
    struct row_context *context = &browser->overview.context;
    if (!tab->cursor || context->row == tab->cursor)
        return false;
    /* On a huge profile, this work must not delay each press of an arrow. */
    if (browser->overview.is_context_slow && !terminal_wait_for_idle(PAUSE_MILLISECONDS))
        return false;
    double start = clock_seconds();
    overview_forget_rows(&browser->overview);
    terminal_begin_work();
    struct view *tree = tabs_view(browser, VIEW_TREE);
    if (tree && !view_why_no_calls(tree) && row_part(tab->cursor)->procedure != NO_PROCEDURE)
        context->in_tree = explore_same_procedure(tree, tab->cursor);
    if (shows_spread(browser) && tab->cursor->parts[THIS_RUN])
        spread_measure(tab->view->study, tab->cursor->parts[THIS_RUN],
                       tab->view->study->infos.items[tab->view->order.metric].base,
                       context->spreads);
    /* If the user stopped the work, the row is still recorded below, so that it is not tried
     * again. */
    if (failed(&tab->view->study->error))
        browser_recover(browser);
    context->row = tab->cursor;
    browser->overview.is_context_slow = 1000 * (clock_seconds() - start) > PAUSE_MILLISECONDS / 2.0;
    return true;
}

static void draw_path(struct browser *browser, struct area area)
{
    enum { SHARE_NOTE_WIDTH = 30 };
    const struct row_context *context = &browser->overview.context;
    const struct view *tree = browser->tabs[VIEW_TREE].view;
    const struct glyphs *glyphs = theme_glyphs();
    double share =
        row_cost(tree, context->in_tree) / row_cost(current_tab(browser)->view, context->row);
    bool has_other_paths = share > 0 && share < 0.995; /* they have over 0.5% of the cost */
    char *path = call_path_text(tree, NULL, context->in_tree,
                                area.width - 5 - has_other_paths * SHARE_NOTE_WIDTH,
                                glyphs->more_right, glyphs->ellipsis);
    paint_title_bar(area, "%s%s%s%s", path, has_other_paths ? " (" : "",
                    has_other_paths ? number_whole_percent(share).text : "",
                    has_other_paths ? " of its cost)" : "");
    free(path);
}

static void draw_spread(struct browser *browser, struct pen pen)
{
    enum { MAX_PLOT_WIDTH = 64, MAX_SPACED_BARS = 12 };
    struct study *study = current_study(browser);
    enum side side = overview_side(browser);
    const struct spread *spread = &browser->overview.context.spreads[side];
    if (spread->count < 2 || !(spread->maximum > 0))
        return;
    size_t room = (size_t)clamp(pen_room(&pen) / 4, 1, MAX_PLOT_WIDTH);
    size_t bands = spread->count < room ? spread->count : room;
    for (size_t at = 0; at < bands; at++) {
        struct spread_band band = spread_band(spread, at, bands);
        int eighths = band.maximum > 0 ? (int)ceil(7 * band.maximum / spread->maximum - 0.01) : 0;
        bool holds_max_lane = spread->max_lane - band.first < band.count;
        paint(&pen,
              !eighths         ? STYLE_FAINT
              : holds_max_lane ? STYLE_WARM
                               : STYLE_COOL,
              eighths ? theme_glyphs()->vertical_fill[eighths] : ".");
        pen.x += bands <= MAX_SPACED_BARS;
    }
    const struct lanes *lanes = run_lanes(&study->runs[THIS_RUN]);
    const char *unit =
        study->metrics.items[study->infos.items[current_tab(browser)->view->order.metric].base]
            .unit;
    paint_format(&pen, STYLE_FAINT, " %s by %s: ", side == EXCLUSIVE ? "own cost" : "with calls",
                 per_names[lanes->per]);
    paint_format(&pen, STYLE_PLAIN, "mean %s, ", number_with_digits(spread->mean, unit, 3).text);
    paint_format(&pen, STYLE_PLAIN, "most %s on %s",
                 number_with_digits(spread->maximum, unit, 3).text,
                 lanes_label(lanes, browser->session->profile, spread->max_lane));
}

static void draw_runs(struct browser *browser, struct pen pen)
{
    const struct tab *tab = current_tab(browser);
    const struct series *series = browser->request.study.series;
    int levels[MAX_SPARKLINE_WIDTH];
    sparkline_levels(tab->view->study, tab->cursor, overview_side(browser), levels);
    for (size_t at = 0; at < sparkline_width(series); at++) {
        paint(&pen, levels[at] ? STYLE_COOL : STYLE_FAINT,
              levels[at] ? theme_glyphs()->vertical_fill[levels[at]] : ".");
        pen.x++;
    }
    paint_format(&pen, STYLE_FAINT, " %s by run; %s shows the numbers",
                 overview_side(browser) == EXCLUSIVE ? "own cost" : "with calls",
                 action_key_name(ACTION_THREADS).text);
}

void context_lines_draw(struct browser *browser, struct area area)
{
    const struct row_context *context = &browser->overview.context;
    bool is_ready = browser->tab == TAB_OVERVIEW && context->row &&
                    context->row == current_tab(browser)->cursor;
    struct pen pen = pen_in(area, 0, 0);
    if (is_ready && context->in_tree)
        draw_path(browser, area);
    else
        paint_fill(&pen, STYLE_FAINT, theme_glyphs()->rule);
    if (is_ready && area.height > 1)
        (browser->request.study.series ? draw_runs : draw_spread)(browser, pen_in(area, 1, 1));
}
