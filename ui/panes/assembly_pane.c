#include "ui/panes/assembly_pane.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/path.h"
#include "model/instructions.h"
#include "model/profile.h"
#include "model/values.h"
#include "present/number.h"
#include "present/shorten.h"
#include "present/vector_wording.h"
#include "study/shapes/hot_instruction.h"
#include "study/study.h"
#include "ui/pane.h"
#include "ui/panes/margin.h"
#include "ui/term/keys.h"
#include "ui/term/paint.h"
#include "ui/term/scroll.h"
#include "ui/term/theme.h"
#include "view/assembly.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { SCROLL_LINES = 3 };

struct assembly_pane {
    struct browser *browser;
    struct assembly code;
    const struct row *row; /* whose code is shown */
    uint32_t column;
    const char *why_none; /* or NULL */
    size_t line;
    struct scroll scroll;
    bool seeks_line; /* the next drawing scrolls to it */
};

static const char *show_row(struct assembly_pane *pane)
{
    struct study *study = current_study(pane->browser);
    const struct run *run = &study->runs[THIS_RUN];
    const struct part *part = pane->row->parts[THIS_RUN];
    if (!run->profile->instructions->all.count || pane->column == NO_ID)
        return instructions_why_none(run->loaded);
    if (!part)
        return "only the baseline has this row";
    bool is_measured = column_metric(pane->column) < run->profile->metrics.count;
    struct hot_instruction spot = hot_instruction_of(
        run, part, is_measured ? pane->column : column_of(study->first_metric, EXCLUSIVE));
    if (spot.instruction == NO_ID)
        return "none in this row's own code has a cost";
    assembly_show(&pane->code, study, spot, &pane->browser->session->options->sources);
    if (pane->browser->live.has_new_rows && pane->line < pane->code.lines.count)
        return NULL;
    pane->line = assembly_find(&pane->code, spot.instruction);
    pane->seeks_line = true;
    return NULL;
}

static bool follow_cursor(struct assembly_pane *pane)
{
    const struct tab *tab = current_tab(pane->browser);
    uint32_t column = study_cost_column(tab->view->study, tab->view->order.metric);
    column = column == NO_ID ? NO_ID : column_of(column_metric(column), EXCLUSIVE);
    if (tab->cursor && (tab->cursor != pane->row || column != pane->column)) {
        pane->row = tab->cursor;
        pane->column = column;
        pane->why_none = show_row(pane);
    }
    return tab->cursor != NULL;
}

static void draw_line(struct assembly_pane *pane, size_t at, double most, int y)
{
    const struct assembly_line *line = &pane->code.lines.items[at];
    const struct profile *profile = pane->code.reader.profile;
    bool is_current = at == pane->line;
    struct pen pen = margin_draw(y, is_current, pane->code.costs, line->row, pane->column, most);
    if (line->shares_row)
        paint(&(struct pen){y, MARGIN_COST_END - 1, COLS}, STYLE_FAINT, "\"");
    for (size_t level = LOOP_LEVELS; level--;)
        paint(&pen, STYLE_KEY, theme_glyphs()->bracket[line->loops.levels[level]]);
    pen.x++;
    if (line->kind == ASSEMBLY_CODE) {
        paint_format(&pen, is_current ? STYLE_SELECTED : STYLE_FAINT, "%6" PRIx64, line->address);
        pen.x += 2;
        paint(&pen, is_current ? STYLE_TITLE : STYLE_PLAIN, line->text ? line->text : "");
        return;
    }
    paint_format(&pen, STYLE_DETAIL, "%s:%u  ", path_base(profile_text(profile, line->place.file)),
                 line->place.line);
    paint_with_tabs(&pen, STYLE_DETAIL, assembly_source_text(&pane->code, line->place));
}

static void draw_verdict(const struct assembly_pane *pane, int y)
{
    struct pen pen = {y, 1, COLS};
    if (failed(&pane->code.reader.why_not)) {
        paint_format(&pen, STYLE_WARNING, "Addresses only: %s.", pane->code.reader.why_not.text);
        return;
    }
    struct vector_use use = assembly_vector_use(&pane->code, pane->column);
    char *text = vector_wording(&use);
    paint(&pen, STYLE_PLAIN, text);
    free(text);
}

static void draw(void *state, struct area area)
{
    struct assembly_pane *pane = state;
    if (!follow_cursor(pane))
        return;
    if (pane->why_none) {
        paint_rule(area.top, "Instructions");
        const char *text = browser_keep(pane->browser, "No instructions: %s.", pane->why_none);
        for (int y = area.top + 1; *text && y < area.top + area.height; y++)
            text = paint_wrapped(&(struct pen){y, 1, COLS}, STYLE_WARNING, text);
        return;
    }
    const struct profile *profile = pane->code.reader.profile;
    const struct procedure *host = &profile->procedures.items[pane->code.host];
    char *name =
        shorten_name(profile_text(profile, host->name), profile_text(profile, host->place.file),
                     COLS / 2, theme_glyphs()->ellipsis);
    paint_rule(area.top, "%s, instructions' own cost", name);
    free(name);
    draw_verdict(pane, area.top + 1);

    area = (struct area){area.top + 2, area.height - 2};
    int count = (int)pane->code.lines.count;
    if (pane->seeks_line)
        pane->scroll.first = (int)pane->line - area.height / 2;
    pane->seeks_line = false;
    scroll_fit(&pane->scroll, count, area.height);
    double most = assembly_most(&pane->code, pane->column);
    for (int at = pane->scroll.first, y = area.top; at < count && y < area.top + area.height;
         at++, y++)
        draw_line(pane, (size_t)at, most, y);
}

static bool act(void *state, enum action action)
{
    struct assembly_pane *pane = state;
    if (!action_is_for_pane(action) || !follow_cursor(pane) || pane->why_none)
        return false;
    if (action == ACTION_PANE_DOWN || action == ACTION_PANE_UP) {
        scroll_by(&pane->scroll, action == ACTION_PANE_DOWN ? SCROLL_LINES : -SCROLL_LINES);
        return true;
    }
    pane->line =
        assembly_next_hot(&pane->code, pane->column, pane->line, action == ACTION_PANE_NEXT);
    pane->seeks_line = true;
    return true;
}

static void forget_rows(void *state)
{
    struct assembly_pane *pane = state;
    assembly_close(&pane->code);
    pane->row = NULL;
}

static const struct hint hints[] = {
    {ACTION_PANE_NEXT, "hot instruction"},
    {ACTION_PANE_DOWN, "down"},
    {ACTION_PANE_UP, "up"},
    {ACTION_SOURCE, "source"},
    {ACTION_ASSEMBLY, "close"},
    {0},
};
static const struct pane_methods methods = {draw, act, hints, forget_rows, .free = free};

void assembly_toggle(struct browser *browser)
{
    struct assembly_pane fresh = {.browser = browser};
    if (pane_state(browser->side_pane, &methods))
        pane_close(browser, &browser->side_pane);
    else
        pane_open(browser, &browser->side_pane, &methods, duplicate(&fresh, 1, sizeof fresh));
}
