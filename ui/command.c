#include "ui/command.h"

#include "base/array.h"
#include "present/shell_line.h"
#include "ui/cli/options.h"
#include "ui/cli/output.h"
#include "ui/panes/timeline_pane.h"
#include "view/explore.h"
#include "view/view.h"
#include "view/walk.h"

#include <stdlib.h>

/* Returns the depth of the deepest visible row. A command line can give only a --depth, and not
 * which rows are open. */
static uint32_t max_visible_depth(struct view *view)
{
    uint32_t deepest = 0;
    for (struct row *row = walk_first(view); row; row = walk_next(view, row))
        deepest = row_depth(view, row) > deepest ? row_depth(view, row) : deepest;
    return deepest;
}

/* Returns the tab's request without the settings that are the default anyway. */
static struct request minimal_request(const struct browser *browser, const struct tab *tab)
{
    const struct study *study = current_study(browser);
    struct request request = browser->request;
    request.sort = tab->sort;
    request.reverse = tab->reverse;
    if (request.layout.kind != VIEW_FLAT)
        request.layout.grouping = BY_PROCEDURE;
    if (study->listed.count < 2)
        request.metric = NULL;
    if (!tab->view->focus)
        request.focus = NULL;
    /* --imbalance needs no value if it is for the metric that the rows are sorted by. */
    if (study->first_spread_metric != NO_ID &&
        study->infos.items[study->first_spread_metric].base ==
            study->infos.items[tab->view->order.metric].base)
        request.study.imbalance = "";
    return request;
}

uint32_t command_view(const struct browser *browser)
{
    return browser->focus == FOCUS_SIDE && timeline_is_open(browser) ? PAGE_TIMELINE
           : in_overview(browser)                                    ? PAGE_SUMMARY
                                                                     : browser->tab;
}

static void add_zoom(struct browser *browser, struct request *request)
{
    struct view *view = current_tab(browser)->view;
    string_list zoom = explore_steps_to(view, view->top);
    array_each (pattern, &zoom)
        array_push(&request->zoom, browser_intern(browser, "%s", *pattern));
    string_list_free(&zoom);
}

struct options command_options(struct browser *browser, enum report_format format, uint32_t width)
{
    struct options options = *browser->session->options;
    struct request *request = &options.request;
    *request = minimal_request(browser, current_tab(browser));
    options.view = format == REPORT_HTML ? PAGE_SUMMARY : command_view(browser);
    options.report = (struct report_options){format, NO_ID, .limit = NO_ID, .width = width};
    if (output_needs_summary(options.view, format) && format != REPORT_HTML) {
        *request = browser->summary_cache.request;
    } else if (options.view == PAGE_TIMELINE) {
        *request = (struct request){
            .study = {request->study.reduction, .activities = request->study.activities,
                      request->study.per, request->study.selection, request->study.time,
                      .series = request->study.series}};
        timeline_fill_request(browser, request, &options.report.depth);
        request->layout.kind = request->layout.grouping ? VIEW_FLAT : VIEW_TREE;
    } else if (options.view == PAGE_SUMMARY ||
               (options.view == VIEW_FLAT && format == REPORT_SVG)) {
        /* Neither the overview nor the flat view has a flame graph, so SVG draws the tree. */
        options.view = format == REPORT_SVG ? VIEW_TREE : options.view;
        *request =
            (struct request){request->study, .metric = request->metric, .filter = request->filter};
    } else {
        options.report.depth =
            format == REPORT_SVG ? NO_ID : max_visible_depth(current_tab(browser)->view);
        add_zoom(browser, request);
    }
    return options;
}

const char *command_for_view(struct browser *browser, enum report_format format, uint32_t width)
{
    struct options options = command_options(browser, format, width);
    string_list arguments = options_as_arguments(&options);
    char *line = shell_line(&arguments);
    const char *command = browser_intern(browser, "%s", line);
    free(line);
    string_list_free(&arguments);
    array_free(&options.request.zoom);
    return command;
}
