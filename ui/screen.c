#include "ui/screen.h"

#include "ui/browser.h"
#include "ui/find.h"
#include "ui/footer.h"
#include "ui/header.h"
#include "ui/overview.h"
#include "ui/pane.h"
#include "ui/panes/account_bar.h"
#include "ui/panes/context_lines.h"
#include "ui/panes/findings_list.h"
#include "ui/panes/procedure_list.h"
#include "ui/panes/source_pane.h"
#include "ui/table.h"
#include "ui/term/paint.h"
#include "ui/term/theme.h"

enum {
    MIN_LINES_FOR_HEADER = 5, /* for the header and the footer */
    MIN_LINES_FOR_TWO_PANES = 10,
    MIN_LINES_FOR_CONTEXT = 16,    /* for the call path, and for the source to open by itself */
    MIN_COLS_FOR_SOURCE = 76,      /* for the source to open by itself in the overview */
    MIN_COLS_SPLIT_OVERVIEW = 110, /* for any other pane beside the overview's list */
    MIN_COLS_SPLIT_TABLE = 140,    /* for a pane beside the table */
    MAX_SIDE_PANE_WIDTH = 100,
    MAX_LIST_WIDTH = 72,
};

/* A full-width pane, such as the timeline, stands under the rows and never beside them. */
static bool is_full_width(const struct pane *pane)
{
    return pane && pane->methods->wanted_height;
}

static struct area split_off_top(struct area *rest, int lines)
{
    struct area top = *rest;
    top.height = clamp(lines, 0, rest->height);
    *rest = area_below(*rest, top.height);
    return top;
}

/* Puts the rows and the side pane side by side, with one column between them for a divider. */
static void split_columns(struct screen_layout *layout, struct area area, int left_width)
{
    layout->panes[FOCUS_ROWS] = layout->panes[FOCUS_SIDE] = area;
    layout->panes[FOCUS_ROWS].width = left_width;
    layout->panes[FOCUS_SIDE].left = left_width + 1;
    layout->panes[FOCUS_SIDE].width = area.width - left_width - 1;
}

static void lay_out_table(const struct browser *browser, struct screen_layout *layout,
                          struct area area)
{
    const struct pane *side = browser->side_pane;
    if (side && !is_full_width(side) && !browser->main_pane && COLS >= MIN_COLS_SPLIT_TABLE) {
        split_columns(layout, area, COLS - clamp(COLS * 9 / 20, 0, MAX_SIDE_PANE_WIDTH));
        return;
    }
    if (side && area.height < MIN_LINES_FOR_TWO_PANES) {
        layout->panes[browser->focus] = area;
        return;
    }
    int side_height = !side                 ? 0
                      : is_full_width(side) ? side->methods->wanted_height(side->state, area.height)
                                            : area.height * 11 / 20;
    layout->panes[FOCUS_ROWS] = split_off_top(&area, area.height - side_height);
    layout->panes[FOCUS_SIDE] = area;
}

static void lay_out_overview(const struct browser *browser, struct screen_layout *layout,
                             struct area area)
{
    const struct pane *side = browser->side_pane;
    bool is_opened_by_user = side && !browser->source.is_automatic;
    if (area.height < MIN_LINES_FOR_TWO_PANES) {
        layout->panes[browser->focus] = area;
        return;
    }
    /* The account bar is left out while the timeline is open, because the timeline needs the room
     * and uses the same colours for other things. */
    if (!is_full_width(side))
        layout->account = split_off_top(&area, account_bar_height(browser, area));
    int context_height = area.height < MIN_LINES_FOR_CONTEXT ? 0 : context_lines_height(browser);
    layout->context = area_below(area, area.height - context_height);
    area.height -= context_height;
    int max_findings_height = area.height * (is_opened_by_user ? 7 : 11) / 20;
    if (is_full_width(side))
        max_findings_height = area.height - side->methods->wanted_height(side->state, area.height);
    layout->panes[FOCUS_FINDINGS] = split_off_top(
        &area, findings_list_height(browser, COLS, clamp(max_findings_height, 2, LINES)));
    if (side && !is_full_width(side) &&
        COLS >= (is_opened_by_user ? MIN_COLS_SPLIT_OVERVIEW : MIN_COLS_FOR_SOURCE))
        split_columns(layout, area, clamp(COLS * 2 / 5, 0, MAX_LIST_WIDTH));
    else
        layout->panes[side ? FOCUS_SIDE : FOCUS_ROWS] = area;
}

struct screen_layout screen_lay_out(const struct browser *browser)
{
    struct screen_layout layout = {0};
    (in_overview(browser) ? lay_out_overview : lay_out_table)(browser, &layout, browser->body);
    layout.panes[browser->focus].has_focus = true;
    return layout;
}

void screen_update_source(struct browser *browser)
{
    bool wants_source =
        LINES >= MIN_LINES_FOR_CONTEXT &&
        (in_overview(browser) ? COLS >= MIN_COLS_FOR_SOURCE && !browser->overview.is_pending
                              : COLS >= MIN_COLS_SPLIT_TABLE && !browser->main_pane &&
                                    !browser->source.was_closed && !browser->request.study.series);
    if (wants_source && !browser->side_pane)
        source_open_automatically(browser);
    else if (!wants_source && browser->source.is_automatic)
        pane_close(browser, &browser->side_pane);
}

static void draw_divider(struct area side, bool meets_rule_below)
{
    const struct glyphs *glyphs = theme_glyphs();
    for (int line = 0; line < side.height + meets_rule_below; line++) {
        struct pen pen = {side.top + line, side.left - 1, side.left};
        /* The last line joins the horizontal line below the pane, unless a title is in the way. */
        wchar_t existing[2] = {0};
        wchar_t rule[2] = {0};
        mvinnwstr(pen.y, pen.x, existing, 1);
        mvinnwstr(pen.y, 0, rule, 1);
        if (line < side.height || *existing == *rule)
            paint(&pen, STYLE_FAINT,
                  line == side.height ? glyphs->rule_up
                  : !line             ? glyphs->rule_down
                                      : glyphs->vertical);
    }
}

static void draw_panes(struct browser *browser)
{
    struct screen_layout layout = screen_lay_out(browser);
    if (layout.panes[browser->focus].height <= 0 && focus_step(browser, false))
        layout = screen_lay_out(browser);
    struct area rows = layout.panes[FOCUS_ROWS];
    struct area side = layout.panes[FOCUS_SIDE];
    if (in_overview(browser)) {
        account_bar_draw(browser, layout.account);
        findings_list_draw(browser, layout.panes[FOCUS_FINDINGS]);
        procedure_list_draw(browser, rows);
        context_lines_draw(browser, layout.context);
    } else if (rows.height > 0 && browser->main_pane) {
        browser->main_pane->methods->draw(browser->main_pane->state, rows);
    } else if (rows.height > 0) {
        table_draw(browser, rows);
    }
    if (side.height > 0)
        browser->side_pane->methods->draw(browser->side_pane->state, side);
    if (side.height > 0 && side.left)
        draw_divider(side, layout.context.height > 0);
}

void screen_draw(struct browser *browser)
{
    screen_update_source(browser);
    overview_follow_finding(browser);
    /* This comes first, because the search may have a message for the footer. */
    find_current_search(browser);
    erase();
    browser->targets.count = 0;
    struct area area = {0, LINES, 0, COLS, true};
    if (LINES >= MIN_LINES_FOR_HEADER)
        area = area_below(area, header_draw(browser));
    int footer_height =
        LINES >= MIN_LINES_FOR_HEADER ? footer_min_height(browser) : browser->prompt != NULL;
    area.height -= footer_height;
    browser->body = area;
    browser->body.has_focus = false;
    if (browser->overlay)
        browser->overlay->methods->draw(browser->overlay->state, area);
    else
        draw_panes(browser);
    /* The footer comes last, since a long message or a list is drawn over the panes. */
    int cursor_x =
        footer_height ? footer_draw(browser, LINES >= MIN_LINES_FOR_HEADER ? LINES / 2 : 1) : 0;
    curs_set(browser->prompt != NULL);
    leaveok(stdscr, !browser->prompt);
    move(LINES - 1, clamp(cursor_x, 0, COLS - 1));
}
