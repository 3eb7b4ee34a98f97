#include "ui/panes/findings_list.h"

#include "base/array.h"
#include "base/memory.h"
#include "findings/summary.h"
#include "present/finding_words.h"
#include "present/number.h"
#include "present/summary_words.h"
#include "report/summary_runs.h"
#include "ui/evidence_jump.h"
#include "ui/export.h"
#include "ui/summary_cache.h"
#include "ui/term/keys.h"
#include "ui/term/paint.h"
#include "ui/term/scroll.h"
#include "ui/term/theme.h"

#include <stdlib.h>

enum { SHARE_WIDTH = 5, TEXT_COLUMN = 8, MAX_TEXT_WIDTH = 120 };

/* Lays lines out one after another, and draws those that fall in the area. */
struct writer {
    struct browser *browser; /* NULL while it only measures */
    const struct summary *summary;
    struct area area;
    int line;                         /* the next line to draw; negative above the area */
    uint32_t selected;                /* the selected finding */
    bool is_brief;                    /* only the selected finding has more than its headline */
    int selected_start, selected_end; /* the range of lines of the selected finding */
};

static struct pen pen_at(const struct writer *writer, int x)
{
    struct pen pen = pen_in(writer->area, writer->line, x);
    pen.end = clamp(pen.end - 1, 1, TEXT_COLUMN + MAX_TEXT_WIDTH);
    return pen;
}

/* A click selects a finding, and a second click opens its evidence. */
static void on_click(void *state, uint32_t finding)
{
    struct browser *browser = state;
    bool was_selected = browser->overview.finding == finding && browser->overview.follows_finding;
    browser->overview.finding = finding;
    browser->has_chosen_row = true;
    if (was_selected)
        findings_list_act(browser, ACTION_ENTER);
}

/* Moves to the next line. A click on the finished line selects `finding`, unless that is NO_ID. */
static void end_line(struct writer *writer, uint32_t finding)
{
    struct pen pen = pen_in(writer->area, writer->line++, writer->area.width);
    if (writer->browser && finding != NO_ID)
        browser_add_target(writer->browser, 0, &pen,
                           (struct click_target){.kind = TARGET_ITEM,
                                                 .number = finding,
                                                 .on_click = on_click,
                                                 .state = writer->browser});
}

static void draw_paragraph(struct writer *writer, int x, enum style style, const char *text,
                           uint32_t finding)
{
    while (text && *text) {
        struct pen pen = pen_at(writer, x);
        text = paint_wrapped(&pen, style, text);
        end_line(writer, finding);
    }
}

static enum style finding_style(const struct finding *finding)
{
    return finding->kind == FINDING_RECORDING                                     ? STYLE_FAINT
           : finding->kind == FINDING_IMPROVEMENT                                 ? STYLE_BETTER
           : finding->kind == FINDING_REGRESSION || finding->kind == FINDING_HANG ? STYLE_WORSE
           : finding->kind == FINDING_HOTSPOT                                     ? STYLE_COOL
                                                                                  : STYLE_WARNING;
}

static void draw_headline(struct writer *writer, uint32_t position, struct finding_words words)
{
    const struct finding *finding = &writer->summary->findings.items[position];
    struct pen pen = pen_at(writer, 1);
    const char *sign = finding->kind == FINDING_REGRESSION    ? "+"
                       : finding->kind == FINDING_IMPROVEMENT ? "-"
                                                              : "";
    char *share = format_text("%s%s", sign, number_whole_percent(finding->share).text);
    paint_right(&pen, SHARE_WIDTH, finding_style(finding), share);
    free(share);
    pen.x += 2;
    paint(&pen, finding->kind == FINDING_HANG ? STYLE_WORSE : STYLE_TITLE, words.headline);
    if (words.saving && paint_width(words.saving) + 2 <= pen_room(&pen))
        paint_right(&pen, pen_room(&pen), STYLE_PLAIN, words.saving);
    if (position == writer->selected)
        paint_selection(writer->area, writer->line);
    end_line(writer, position);
}

static void draw_findings(struct writer *writer)
{
    const struct summary *summary = writer->summary;
    int x = writer->area.width < 4 * TEXT_COLUMN ? 1 : TEXT_COLUMN;
    for (uint32_t at = 0; at < summary->findings.count; at++) {
        struct finding_words words = finding_words(summary, &summary->findings.items[at]);
        bool is_selected = at == writer->selected;
        writer->selected_start = is_selected ? writer->line : writer->selected_start;
        draw_headline(writer, at, words);
        if (is_selected || !writer->is_brief) {
            draw_paragraph(writer, x, STYLE_PLAIN, words.text, at);
            draw_paragraph(writer, x, STYLE_DETAIL, words.advice, at);
        }
        writer->selected_end = is_selected ? writer->line : writer->selected_end;
    }
    if (!summary->findings.count)
        draw_paragraph(writer, 1, STYLE_PLAIN, summary_no_findings_text(summary), NO_ID);
}

static struct writer draw_contents(struct writer writer)
{
    const struct summary *summary = writer.summary;
    string_list table_lines = summary_series_table(summary, clamp(writer.area.width - 2, 1, COLS));
    draw_findings(&writer);
    array_each (line, &table_lines) {
        struct pen pen = pen_at(&writer, 1);
        paint(&pen, line == table_lines.items ? STYLE_TITLE : STYLE_PLAIN, *line);
        end_line(&writer, NO_ID);
    }
    string_list_free(&table_lines);
    text_list notes = summary_notes(summary);
    array_each (note, &notes)
        draw_paragraph(&writer, 1, STYLE_FAINT, *note, NO_ID);
    array_free(&notes);
    draw_paragraph(&writer, 1, STYLE_FAINT, summary_forecast(summary), NO_ID);
    return writer;
}

/* Lays the list out without drawing. In the result, `line` is the number of lines. */
static struct writer measure(const struct summary *summary, int width, uint32_t selected,
                             bool is_brief)
{
    return draw_contents(
        (struct writer){NULL, summary, {.width = width}, .selected = selected, is_brief});
}

int findings_list_height(const struct browser *browser, int width, int max_height)
{
    const struct summary *summary = summary_cache_get(browser);
    if (!summary)
        return max_height;
    int height = 1 + measure(summary, width, 0, false).line;
    if (height <= max_height || !summary->findings.count)
        return clamp(height, 2, max_height);
    /* Take the tallest brief layout, so that the panes below do not move with the selection. */
    height = 2;
    for (uint32_t at = 0; at < summary->findings.count; at++)
        height = clamp(1 + measure(summary, width, at, true).line, height, max_height);
    return height;
}

void findings_list_draw(struct browser *browser, struct area area)
{
    struct overview *overview = &browser->overview;
    const struct summary *summary = summary_cache_get(browser);
    struct area body = area_below(area, 1);
    if (!summary) {
        struct pen pen = pen_in(body, 0, 1);
        paint_title_bar(area, "Findings");
        if (summary_cache_has_failed(browser))
            paint_format(&pen, STYLE_WARNING, "The summary could not be made. %s tries again.",
                         action_key_name(ACTION_ENTER).text);
        else
            paint_format(&pen, STYLE_FAINT, "Summing up%s", theme_glyphs()->ellipsis);
        return;
    }
    bool is_brief = measure(summary, area.width, 0, false).line > body.height;
    struct writer measured = measure(summary, area.width, overview->finding, is_brief);
    scroll_fit(&overview->findings, measured.line, body.height);
    if (!overview->is_past_findings)
        scroll_to(&overview->findings, measured.selected_start,
                  measured.selected_end - measured.selected_start);
    draw_contents((struct writer){browser, summary, body, -overview->findings.first,
                                  overview->finding, .is_brief = is_brief});
    paint_title_bar(area, "Findings: %s%s", summary_run_size(summary), summary_comparison(summary));
    struct pen pen = pen_in(body, body.height - 1, area.width - 1);
    if (overview->findings.first + body.height < measured.line)
        paint(&pen, STYLE_KEY, theme_glyphs()->descending);
}

/* Past the last finding, Down scrolls on to the notes, and Up first scrolls back. */
static void move_selection(struct overview *overview, int last, enum action action)
{
    int distance = scroll_distance(action, overview->findings.height);
    int wanted = (int)overview->finding +
                 (action == ACTION_UP && overview->is_past_findings && last >= 0 ? 0 : distance);
    overview->finding = (uint32_t)clamp(wanted, 0, last);
    overview->is_past_findings = wanted > last || last < 0;
    if (overview->is_past_findings)
        scroll_by(&overview->findings, distance);
}

bool findings_list_act(struct browser *browser, enum action action)
{
    if (!action_follows_focus(action) && action != ACTION_COPY)
        return false;
    struct overview *overview = &browser->overview;
    const struct summary *summary = summary_cache_make(browser);
    if (!summary || action == ACTION_LEFT)
        return true;
    const struct finding *finding = overview->finding < summary->findings.count
                                        ? &summary->findings.items[overview->finding]
                                        : NULL;
    bool is_movement = scroll_distance(action, 2) != 0;
    if (is_movement) {
        move_selection(overview, (int)summary->findings.count - 1, action);
        browser->has_chosen_row = true;
    } else if (action == ACTION_COPY) {
        export_text(browser, finding ? finding_words(summary, finding).text
                                     : summary_no_findings_text(summary));
    } else if (finding && finding->evidence.kind != EVIDENCE_NONE) {
        evidence_show(browser, finding->evidence);
    } else {
        browser_say(browser, "There is no view that would show more.");
    }
    return true;
}

static const struct hint hints[] = {{ACTION_ENTER, "evidence"},
                                    {ACTION_SEARCH, "search"},
                                    {ACTION_TIMELINE, "when"},
                                    {ACTION_CALLERS, "callers"},
                                    {ACTION_FLAME, "flame"},
                                    {ACTION_WRITE, "write"},
                                    {0}};
const struct pane_guide findings_guide = {
    "The findings",
    "The bar divides the time of all workers, which are the ranks and threads that do the work. "
    "Helpers, such as a launcher, are left out. Each finding is one thing that limits the run, "
    "with its share of the run's length, waste first and then hot spots. That share includes the "
    "waiting that it causes. Up and Down choose a finding, and the panes below follow it. Enter "
    "opens the view that shows its numbers.",
    hints};
