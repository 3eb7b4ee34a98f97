#include "ui/command.h"

#include "base/array.h"
#include "base/path.h"
#include "present/shell_line.h"
#include "ui/cli/options.h"
#include "ui/panes/summary_pane.h"
#include "view/explore.h"
#include "view/view.h"
#include "view/walk.h"

#include <stdlib.h>

/* Options cannot say which rows are open, only how deep they go. */
static uint32_t open_depth(struct view *view)
{
    uint32_t deepest = 0;
    for (struct row *row = walk_first(view); row; row = walk_next(view, row))
        deepest = row_depth(view, row) > deepest ? row_depth(view, row) : deepest;
    return deepest;
}

/* Without what goes without saying. */
static struct request request_of_tab(const struct browser *browser, const struct tab *tab)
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
    if (study->minimum != NO_ID &&
        study->infos.items[study->minimum].of == study->infos.items[tab->view->order.metric].of)
        request.study.imbalance = "";
    return request;
}

const char *command_for_view(struct browser *browser, enum report_format format, uint32_t width)
{
    struct view *view = current_tab(browser)->view;
    struct options options = *browser->session->options;
    options.request = request_of_tab(browser, current_tab(browser));
    options.view = summary_is_open(browser) ? PAGE_SUMMARY : options.request.layout.kind;
    options.report =
        (struct report_options){format, open_depth(view), .limit = NO_ID, .width = width};
    path_list zoom = explore_steps_to(view, view->top);
    array_each (pattern, &zoom)
        array_push(&options.request.zoom, *pattern);

    struct request of_view = options.request;
    if (options.view == PAGE_SUMMARY) {
        options.request = browser->diagnosis.request;
        options.report.depth = NO_ID;
    }
    path_list arguments = options_as_arguments(&options);
    char *line = shell_line(&arguments);
    const char *kept = browser_keep(browser, "%s", line);
    free(line);
    path_list_free(&arguments);
    array_free(&of_view.zoom);
    path_list_free(&zoom);
    return kept;
}
