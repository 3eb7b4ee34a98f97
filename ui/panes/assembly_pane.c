#include "ui/panes/assembly_pane.h"

#include "base/array.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/path.h"
#include "model/instructions.h"
#include "model/profile.h"
#include "model/values.h"
#include "present/number.h"
#include "present/shorten.h"
#include "present/vector_wording.h"
#include "present/wording.h"
#include "study/shapes/hot_instruction.h"
#include "study/study.h"
#include "ui/pane.h"
#include "ui/panes/margin.h"
#include "ui/term/keys.h"
#include "ui/term/paint.h"
#include "ui/term/scroll.h"
#include "ui/term/theme.h"
#include "view/assembly.h"
#include "view/ranking.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct assembly_pane {
    struct browser *browser;
    struct assembly code;
    const struct row *row; /* the row whose code is shown */
    uint32_t column;
    const char *why_none;      /* why no code can be shown, or NULL */
    struct vector_use vectors; /* the vector widths of that row's instructions alone */
    uint32_t line;             /* the selected entry of code.lines */
    struct scroll scroll;
    bool scrolls_to_line; /* the next drawing centres that line */
};

/* Loads the code of the pane's row. Returns NULL, or the reason why there is none. */
static const char *load_row_code(struct assembly_pane *pane)
{
    struct study *study = current_study(pane->browser);
    const struct run *run = &study->runs[THIS_RUN];
    const struct part *part = pane->row->parts[THIS_RUN];
    if (pane->column == NO_ID)
        return "the profile has no metric that adds up";
    if (!part)
        return "only the baseline has this row";
    /* The profile has no values of a derived metric, so the first metric stands in for one. */
    bool is_measured = column_metric(pane->column) < run->profile->metrics.count;
    double *costs = allocate(run->profile->instructions->all.count, sizeof *costs);
    struct hot_instruction hottest = hot_instruction_find(
        run, part, is_measured ? pane->column : column_index(study->first_metric, EXCLUSIVE),
        costs);
    if (hottest.instruction != NO_ID) {
        assembly_show(&pane->code, study, hottest, &pane->browser->session->options->sources);
        pane->vectors = assembly_vector_use(&pane->code, costs);
    }
    free(costs);
    if (hottest.instruction == NO_ID)
        return "no instruction in this row's own code has a cost";
    /* A reload of a growing recording keeps the user's line. */
    if (pane->browser->live.was_reloaded && pane->line < pane->code.lines.count)
        return NULL;
    pane->line = (uint32_t)assembly_find(&pane->code, hottest.instruction);
    pane->scrolls_to_line = true;
    return NULL;
}

/* Loads the code again if the table's cursor or metric has changed. Returns false if no row is
 * selected. */
static bool follow_cursor(struct assembly_pane *pane)
{
    const struct tab *tab = current_tab(pane->browser);
    uint32_t column = study_cost_column(tab->view->study, tab->view->order.metric);
    column = column == NO_ID ? NO_ID : column_index(column_metric(column), EXCLUSIVE);
    if (tab->cursor && (tab->cursor != pane->row || column != pane->column)) {
        pane->row = tab->cursor;
        pane->column = column;
        pane->why_none = load_row_code(pane);
    }
    return tab->cursor != NULL;
}

static void draw_line(struct assembly_pane *pane, const struct assembly_line *line, struct pen pen)
{
    const struct profile *profile = pane->code.reader.profile;
    /* A ditto mark shows that the cost on the line above covers this instruction too. */
    if (line->shares_row)
        paint(&(struct pen){pen.y, pen.x - 3, pen.end}, STYLE_FAINT, "\"");
    for (size_t level = LOOP_LEVELS; level--;)
        paint(&pen, STYLE_KEY, theme_glyphs()->bracket[line->loops.levels[level]]);
    pen.x++;
    if (line->kind == ASSEMBLY_CODE) {
        paint_format(&pen, STYLE_FAINT, "%6" PRIx64, line->address);
        pen.x += 2;
        paint(&pen, STYLE_PLAIN, line->text ? line->text : "");
        return;
    }
    paint_format(&pen, STYLE_DETAIL, "%s:%u  ",
                 path_basename(profile_text(profile, line->place.file)), line->place.line);
    paint_with_tabs(&pen, STYLE_DETAIL, assembly_source_text(&pane->code, line->place));
}

static void draw_vector_summary(const struct assembly_pane *pane, struct pen pen)
{
    if (failed(&pane->code.reader.why_not)) {
        paint_format(&pen, STYLE_WARNING, "Addresses only: %s.", pane->code.reader.why_not.text);
        return;
    }
    char *name = wording_of_row(current_tab(pane->browser)->view, pane->row, pen_room(&pen) / 4,
                                theme_glyphs()->ellipsis);
    char *text = vector_wording(&pane->vectors);
    paint_format(&pen, STYLE_TITLE, "%s: ", name);
    paint(&pen, STYLE_PLAIN, text);
    free(name);
    free(text);
}

static void draw(void *state, struct area area)
{
    struct assembly_pane *pane = state;
    if (!follow_cursor(pane))
        return;
    if (pane->why_none) {
        paint_title_bar(area, "Instructions");
        const char *text = browser_intern(pane->browser, "No instructions: %s.", pane->why_none);
        for (int line = 1; *text; line++) {
            struct pen pen = pen_in(area, line, 1);
            text = paint_wrapped(&pen, STYLE_FAINT, text);
        }
        return;
    }
    const struct profile *profile = pane->code.reader.profile;
    const struct procedure *procedure = &profile->procedures.items[pane->code.host_procedure];
    char *name = shorten_name(profile_text(profile, procedure->name),
                              profile_text(profile, procedure->place.file), area.width / 2,
                              theme_glyphs()->ellipsis);
    paint_title_bar(area, "%s, instructions' own cost", name);
    free(name);
    draw_vector_summary(pane, pen_in(area, 1, 1));

    area = area_below(area, 2);
    int count = (int)pane->code.lines.count;
    if (pane->scrolls_to_line)
        pane->scroll.first = (int)pane->line - area.height / 2;
    pane->scrolls_to_line = false;
    scroll_fit(&pane->scroll, count, area.height);
    scroll_to(&pane->scroll, (int)pane->line, 1);
    struct margin margin = {pane->code.costs, pane->column,
                            .hottest = assembly_max_cost(&pane->code, pane->column)};
    for (int i = 0; i < area.height && pane->scroll.first + i < count; i++) {
        const struct assembly_line *line = &pane->code.lines.items[pane->scroll.first + i];
        draw_line(pane, line, margin_draw(margin, area, i, line->row));
    }
    paint_selection(area, (int)pane->line - pane->scroll.first);
}

static bool act(void *state, enum action action)
{
    struct assembly_pane *pane = state;
    bool steps_by_cost = action == ACTION_CHEAPER || action == ACTION_COSTLIER;
    if ((!steps_by_cost && !action_follows_focus(action)) || !follow_cursor(pane) || pane->why_none)
        return false;
    if (!steps_by_cost) {
        pane->line = (uint32_t)clamp((int)pane->line + scroll_distance(action, pane->scroll.height),
                                     0, (int)pane->code.lines.count - 1);
        return true;
    }
    ranked_list lines = assembly_hot_lines(&pane->code, pane->column);
    pane->line = ranking_step(&lines, pane->line, action == ACTION_CHEAPER);
    pane->scrolls_to_line = true;
    array_free(&lines);
    return true;
}

static void forget_rows(void *state)
{
    struct assembly_pane *pane = state;
    assembly_close(&pane->code);
    pane->row = NULL;
}

static const struct hint hints[] = {
    {ACTION_CHEAPER, "next by cost"}, {ACTION_CANCEL, "close"}, {ACTION_SOURCE, "source"}, {0}};
static const struct pane_guide guide = {
    "The instructions",
    "This is the machine code around the selected row, with each instruction's cost. Brackets mark "
    "loops. The first line says how much of the row's own cost is on vector instructions. Up and "
    "Down move through the code.",
    hints};
static const struct pane_methods methods = {draw,        act,  &guide,
                                            forget_rows, free, .can_step_by_cost = true};

void assembly_toggle(struct browser *browser)
{
    struct assembly_pane pane = {.browser = browser};
    pane_toggle_side(browser, &methods, &pane, sizeof pane);
}
