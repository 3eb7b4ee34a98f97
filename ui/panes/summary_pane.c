#include "ui/panes/summary_pane.h"

#include "base/array.h"
#include "base/memory.h"
#include "base/path.h"
#include "findings/summary.h"
#include "present/finding_words.h"
#include "present/number.h"
#include "present/summary_words.h"
#include "report/summary_runs.h"
#include "ui/diagnosis.h"
#include "ui/evidence_jump.h"
#include "ui/export.h"
#include "ui/find.h"
#include "ui/pane.h"
#include "ui/term/keys.h"
#include "ui/term/paint.h"
#include "ui/term/scroll.h"
#include "ui/term/theme.h"

#include <limits.h>
#include <math.h>

enum { SHARE_WIDTH = 5, TEXT_COLUMN = 8, WIDEST_TEXT = 100 };

struct summary_pane {
    struct browser *browser;
    uint32_t chosen;
    bool follows_choice; /* rather than the keys that scroll */
    struct scroll scroll;
};

/* Lays lines out one after another, and draws those that fall in the area. */
struct sheet {
    struct summary_pane *pane;
    const struct summary *summary;
    struct area area;
    int line;
    int chosen_start, chosen_end;
};

static struct pen pen_at(const struct sheet *sheet, int line, int x)
{
    int y = line - sheet->pane->scroll.first;
    return (struct pen){y >= 0 && y < sheet->area.height ? sheet->area.top + y : -1, x,
                        clamp(COLS - 1, 1, TEXT_COLUMN + WIDEST_TEXT)};
}

static void pick(void *state, uint32_t finding);

static void draw_paragraph(struct sheet *sheet, int x, enum style style, const char *text,
                           uint32_t finding)
{
    do {
        struct pen pen = pen_at(sheet, sheet->line++, x);
        text = paint_wrapped(&pen, style, text);
        if (finding != NO_ID)
            browser_add_target(
                sheet->pane->browser, 0, &pen,
                (struct click_target){
                    .kind = TARGET_ITEM, .number = finding, .pick = pick, .state = sheet->pane});
    } while (*text);
}

static void draw_shares(struct sheet *sheet)
{
    enum {
        NAME_WIDTH = 16,
        VALUE_WIDTH = 7,
        BAR_WIDTH = 20,
        SECOND_COLUMN = 46,
        BOTH_COLUMNS = 79
    };
    const struct summary *summary = sheet->summary;
    int top = sheet->line;
    share_list parts = summary_parts(summary);
    array_each (part, &parts) {
        struct pen pen = pen_at(sheet, sheet->line++, 1);
        paint(&(struct pen){pen.y, 1, clamp(1 + NAME_WIDTH, 1, COLS)}, STYLE_PLAIN, part->name);
        pen.x += NAME_WIDTH;
        paint_right(&pen, VALUE_WIDTH, STYLE_PLAIN, number_percent(part->share).text);
        pen.x++;
        paint_bar(&pen, clamp(pen_room(&pen), 0, BAR_WIDTH), STYLE_COOL, part->share);
    }
    array_free(&parts);
    int line = COLS < BOTH_COLUMNS ? sheet->line : top;
    share_list efficiencies = summary_efficiencies(summary);
    array_each (efficiency, &efficiencies)
        paint_format(&(struct pen){pen_at(sheet, line++, 0).y,
                                   COLS < BOTH_COLUMNS ? 1 : SECOND_COLUMN, COLS},
                     STYLE_PLAIN, "%-25s%7s", efficiency->name,
                     number_percent(efficiency->share).text);
    array_free(&efficiencies);
    sheet->line = clamp(line, sheet->line, INT_MAX) + 1;
}

static enum style style_of(const struct finding *finding)
{
    return finding->kind == FINDING_RECORDING     ? STYLE_WARNING
           : finding->kind == FINDING_IMPROVEMENT ? STYLE_BETTER
           : finding->kind == FINDING_REGRESSION  ? STYLE_WORSE
           : finding->kind == FINDING_HOTSPOT     ? STYLE_TITLE
                                                  : theme_heat(finding->share);
}

static void draw_headline(struct sheet *sheet, uint32_t position, struct finding_words words)
{
    const struct finding *finding = &sheet->summary->findings.items[position];
    bool is_chosen = position == sheet->pane->chosen;
    struct pen pen = pen_at(sheet, sheet->line++, 0);
    browser_add_target(
        sheet->pane->browser, 0, &(struct pen){pen.y, pen.end, pen.end},
        (struct click_target){
            .kind = TARGET_ITEM, .number = position, .pick = pick, .state = sheet->pane});
    paint(&pen, STYLE_KEY, is_chosen ? ">" : " ");
    paint_format(&pen, is_chosen ? STYLE_SELECTED : style_of(finding), "%*s  %s", SHARE_WIDTH,
                 number_whole_percent(finding->share).text, words.headline);
    if (words.saving && paint_width(words.saving) + 2 <= pen_room(&pen))
        paint_right(&pen, pen_room(&pen), STYLE_FAINT, words.saving);
}

/* Only the chosen finding shows its advice, so that all of them fit on a small screen. */
static void draw_findings(struct sheet *sheet)
{
    const struct summary *summary = sheet->summary;
    int x = COLS < 4 * TEXT_COLUMN ? 1 : TEXT_COLUMN;
    for (uint32_t at = 0; at < summary->findings.count; at++) {
        struct finding_words words = finding_words(summary, &summary->findings.items[at]);
        bool is_chosen = at == sheet->pane->chosen;
        /* With the first one, all above it stays in sight. */
        sheet->chosen_start = is_chosen && at ? sheet->line : sheet->chosen_start;
        draw_headline(sheet, at, words);
        draw_paragraph(sheet, x, STYLE_PLAIN, words.text, at);
        if (is_chosen && words.advice)
            draw_paragraph(sheet, x, STYLE_DETAIL, words.advice, at);
        sheet->chosen_end = is_chosen ? sheet->line : sheet->chosen_end;
    }
    if (!summary->findings.count)
        draw_paragraph(sheet, 1, STYLE_PLAIN, summary_without_findings(summary), NO_ID);
}

static void draw_runs(struct sheet *sheet)
{
    path_list lines = summary_runs_lines(sheet->summary, clamp(COLS - 2, 1, COLS));
    array_each (line, &lines) {
        struct pen pen = pen_at(sheet, sheet->line++, 1);
        paint(&pen, line == lines.items ? STYLE_TITLE : STYLE_PLAIN, *line);
    }
    sheet->line += lines.count > 0;
    path_list_free(&lines);
}

static struct sheet draw_sheet(struct summary_pane *pane, const struct summary *summary,
                               struct area area)
{
    struct sheet sheet = {pane, summary, .area = area};
    draw_paragraph(&sheet, 1, STYLE_TITLE, summary_extent(summary), NO_ID);
    draw_shares(&sheet);
    draw_runs(&sheet);
    draw_findings(&sheet);
    text_list notes = summary_notes(summary);
    sheet.line += notes.count > 0 || summary_forecast(summary);
    if (summary_forecast(summary))
        draw_paragraph(&sheet, 1, STYLE_PLAIN, summary_forecast(summary), NO_ID);
    array_each (note, &notes)
        draw_paragraph(&sheet, 1, STYLE_FAINT, *note, NO_ID);
    array_free(&notes);
    return sheet;
}

static void draw(void *state, struct area area)
{
    struct summary_pane *pane = state;
    const struct summary *summary = diagnosis_at_hand(pane->browser);
    if (!summary)
        return;
    pane->chosen = pane->chosen < summary->findings.count ? pane->chosen : 0;
    struct sheet measured = draw_sheet(pane, summary, (struct area){area.top, 0});
    scroll_fit(&pane->scroll, measured.line, area.height);
    if (pane->follows_choice)
        scroll_to(&pane->scroll, measured.chosen_start,
                  measured.chosen_end - measured.chosen_start);
    draw_sheet(pane, summary, area);
    if (pane->scroll.first + area.height < measured.line)
        paint(&(struct pen){area.top + area.height - 1, COLS - 1, COLS}, STYLE_KEY,
              theme_glyphs()->descending);
}

static void show_evidence(struct summary_pane *pane, const struct summary *summary)
{
    if (pane->chosen < summary->findings.count &&
        summary->findings.items[pane->chosen].evidence.kind != EVIDENCE_NONE)
        evidence_show(pane->browser, summary->findings.items[pane->chosen].evidence, pane->chosen);
    else
        browser_say(pane->browser, "There is no view that would show more.");
}

static void pick(void *state, uint32_t finding)
{
    struct summary_pane *pane = state;
    bool is_again = pane->chosen == finding;
    pane->chosen = finding;
    if (is_again && diagnosis_at_hand(pane->browser))
        show_evidence(pane, diagnosis_at_hand(pane->browser));
}

/* Past the last finding, Down scrolls on to the notes. */
static void move_choice(struct summary_pane *pane, const struct summary *summary,
                        enum action action)
{
    int last = (int)summary->findings.count - 1;
    int distance = scroll_distance(action, pane->scroll.height);
    int wanted = action == ACTION_FIRST  ? 0
                 : action == ACTION_LAST ? last + 1
                                         : (int)pane->chosen + distance;
    pane->chosen = (uint32_t)clamp(wanted, 0, last);
    pane->follows_choice = wanted <= last;
    if (!pane->follows_choice)
        scroll_by(&pane->scroll, distance);
}

/* Those that leave it open. Any other is about the rows, and so goes to them. */
static bool is_about_summary(enum action action)
{
    return action == ACTION_NONE || action == ACTION_SUMMARY || action == ACTION_HELP ||
           action == ACTION_COPY_COMMAND || action == ACTION_WRITE || action == ACTION_REDRAW ||
           action == ACTION_DETAILS || action == ACTION_QUIT || action == ACTION_CANCEL;
}

static bool act(void *state, enum action action)
{
    struct summary_pane *pane = state;
    struct browser *browser = pane->browser;
    const struct summary *summary = diagnosis_at_hand(browser);
    if (summary && scroll_distance(action, 2)) {
        move_choice(pane, summary, action);
    } else if (summary &&
               (action == ACTION_ENTER || action == ACTION_RIGHT || action == ACTION_TOGGLE)) {
        show_evidence(pane, summary);
    } else if (summary && action == ACTION_COPY && summary->findings.count) {
        export_text(browser, finding_words(summary, &summary->findings.items[pane->chosen]).text);
    } else {
        if (!is_about_summary(action))
            pane_close(browser, &browser->main_pane);
        return action == ACTION_BACK || action == ACTION_LEFT || action == ACTION_NEXT_VIEW;
    }
    return true;
}

static const struct hint hints[] = {{ACTION_ENTER, "evidence"},
                                    {ACTION_DOWN, "next"},
                                    {ACTION_SUMMARY, "close"},
                                    {ACTION_WRITE, "write"},
                                    {0}};
static const struct pane_methods methods = {draw, act, hints, .free = free};

bool summary_is_open(const struct browser *browser)
{
    return pane_state(browser->main_pane, &methods) != NULL;
}

void summary_open(struct browser *browser, uint32_t finding)
{
    if (!diagnosis_make(browser))
        return;
    panes_close(browser);
    find_end_search(browser);
    struct summary_pane pane = {browser, finding, .follows_choice = true};
    pane_open(browser, &browser->main_pane, &methods, duplicate(&pane, 1, sizeof pane));
}

void summary_toggle(struct browser *browser)
{
    if (summary_is_open(browser))
        pane_close(browser, &browser->main_pane);
    else
        summary_open(browser, 0);
}

void summary_draw_teaser(struct browser *browser, const struct summary *summary, int y)
{
    struct pen pen = pen_on_line(y);
    paint_format(&pen, STYLE_KEY, " %s ", key_of(ACTION_SUMMARY).text);
    const struct finding *first = summary->findings.items;
    if (summary->findings.count) {
        paint_format(&pen, style_of(first), "%s%s%s: ", finding_kinds[first->kind].title,
                     isfinite(first->share) ? " " : "", number_whole_percent(first->share).text);
        paint(&pen, STYLE_PLAIN, finding_words(summary, first).text);
    } else {
        paint(&pen, STYLE_PLAIN, summary_without_findings(summary));
    }
    browser_add_target(browser, 0, &pen,
                       (struct click_target){.kind = TARGET_ACTION, .number = ACTION_SUMMARY});
}
