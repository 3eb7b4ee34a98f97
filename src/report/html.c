#include "report/html.h"

#include "base/array.h"
#include "base/error.h"
#include "base/memory.h"
#include "model/values.h"
#include "present/columns.h"
#include "present/finding_words.h"
#include "present/number.h"
#include "present/palette.h"
#include "present/summary_words.h"
#include "present/wording.h"
#include "report/flame_picture.h"
#include "report/html_source.h"
#include "report/markup.h"
#include "report/row_choice.h"
#include "report/summary_runs.h"
#include "study/compare/significance.h"
#include "study/study.h"
#include "view/explore.h"
#include "view/view.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_TREE_ROWS = 500, MAX_TREE_DEPTH = 200, MAX_NAME_WIDTH = 160, SERIES_TABLE_WIDTH = 100 };

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
    "'unsafe-inline'\">\n"
    "<meta name=\"viewport\" content=\"width=device-width\">\n<style>\n"
    ":root{color-scheme:light dark}\n"
    "body{font:15px/1.45 system-ui,sans-serif;max-width:1200px;margin:2em auto;padding:0 1em}\n"
    "h1{font-size:1.4em}h2{font-size:1.15em;margin-top:1.8em;border-bottom:1px solid #8886}\n"
    "h3{font-size:1em;margin:1.1em 0 .2em}h1,h3,p{overflow-wrap:anywhere}p{margin:.3em 0}\n"
    "svg{max-width:100%;height:auto}.faint,.comment{color:#888}.string{color:#2a9d5c}\n"
    "h3 .faint{font-weight:normal;margin-left:1em}.advice{color:#2b85c8}\n"
    ".account{display:flex;height:1.6em;gap:1px}.key{margin-right:1.4em;white-space:nowrap}\n"
    ".key i{display:inline-block;width:.8em;height:.8em;margin-right:.4em}\n"
    ".rows,pre{font:13px/1.5 monospace;overflow-x:auto}.rows{white-space:pre}\n"
    "summary{list-style:none;cursor:pointer}summary:hover{background:#8883}\n"
    ".name::before{content:'  '}summary .name::before{content:'\\25b8 \\a0'}\n"
    "[open]>summary .name::before{content:'\\25be \\a0'}.hot{background:#ff870030}\n"
    "</style>\n";

static void put_element(FILE *out, const char *tag, const char *class, const char *text)
{
    if (!text)
        return;
    fprintf(out, "<%s%s%s>", tag, *class ? " class=" : "", class);
    markup_put_xml(out, text);
    fprintf(out, "</%s>\n", tag);
}

static void put_account(FILE *out, const struct summary *summary)
{
    shown_part_list parts = summary_parts(summary);
    fputs(parts.count ? "<div class=account>" : "", out);
    array_each (part, &parts)
        fprintf(out, "<div style=\"flex:%.4f;background:#%06x\"></div>", fmax(0, part->share),
                palette_rgb(part->colour));
    fputs(parts.count ? "</div>\n<p>" : "<p>", out);
    array_each (part, &parts) {
        fprintf(out, "<span class=key><i style=\"background:#%06x\"></i>",
                palette_rgb(part->colour));
        markup_put_xml(out, part->long_name);
        fprintf(out, " %s</span>\n", number_percent(part->share).text);
    }
    fputs("</p>\n", out);
    array_free(&parts);
    put_element(out, "p", "faint", summary_efficiency_line(summary));
}

static void put_findings(FILE *out, const struct summary *summary)
{
    fputs("<h2>Findings</h2>\n", out);
    string_list table_lines = summary_series_table(summary, SERIES_TABLE_WIDTH);
    array_each (line, &table_lines)
        put_element(out, "div", "rows", *line);
    string_list_free(&table_lines);
    array_each (finding, &summary->findings) {
        struct finding_words words = finding_words(summary, finding);
        fprintf(out, "<h3>%s ", number_whole_percent(finding->share).text);
        markup_put_xml(out, words.headline);
        put_element(out, "span", "faint", words.saving);
        fputs("</h3>\n", out);
        put_element(out, "p", "", words.text);
        put_element(out, "p", "advice", words.advice);
    }
    fputs("<br>\n", out);
    put_element(out, "p", "",
                summary->findings.count ? summary_forecast(summary)
                                        : summary_no_findings_text(summary));
    text_list notes = summary_notes(summary);
    array_each (note, &notes)
        put_element(out, "p", "faint", *note);
    array_free(&notes);
}

struct tree_writer {
    FILE *out;
    struct view *view;
    struct row_choice choice;
    uint32_t cost, change; /* inclusive columns; `change` may be NO_ID */
    uint32_t open_elements;
};

static void close_elements(struct tree_writer *tree, uint32_t depth)
{
    for (; tree->open_elements > depth; tree->open_elements--)
        fputs("</details>", tree->out);
}

static bool has_printed_child(struct tree_writer *tree, const struct row *row)
{
    struct rows below = row_known_children(row);
    for (uint32_t i = 0; i < below.count; i++)
        if (row_choice_includes(&tree->choice, below.at[i]))
            return true;
    return false;
}

static bool put_row(void *state, struct row *row)
{
    const double min_open_share = 0.1; /* rows with this share of the total start open */
    struct tree_writer *tree = state;
    const struct view *view = tree->view;
    FILE *out = tree->out;
    uint32_t depth = row_depth(view, row);
    close_elements(tree, depth);
    bool has_children = has_printed_child(tree, row);
    bool is_open = row_weight(view, row) >= min_open_share * row_weight(view, view->top);
    tree->open_elements += has_children;
    fputs(!has_children ? "<div>"
          : is_open     ? "<details open><summary>"
                        : "<details><summary>",
          out);
    if (tree->change != NO_ID)
        fprintf(out, "%11s %5s ", number_of_cell(view, row, tree->change).text,
                change_is_noise(view->study, row->values, tree->change) ? NOISE_WORD : "");
    fprintf(out, "%11s %7s %11s  %*s", number_of_cell(view, row, tree->cost).text,
            percent_of_cell(view, row, tree->cost).text,
            number_of_cell(view, row, column_index(column_metric(tree->cost), EXCLUSIVE)).text,
            (int)depth * 2, "");
    char *name = wording_of_row(view, row, MAX_NAME_WIDTH, "..");
    fputs("<span class=name>", out);
    markup_put_xml(out, name);
    free(name);
    fprintf(out, "</span><span class=faint>%s</span>%s", row_name_suffix(view, row),
            has_children ? "</summary>" : "</div>");
    return !ferror(out);
}

static void put_tree(FILE *out, struct view *view, uint32_t cost)
{
    uint32_t change = study_find_change(view->study, column_metric(cost));
    explore_pick(view, view->top, MAX_TREE_ROWS);
    struct tree_writer tree = {out,
                               view,
                               {view, MAX_TREE_DEPTH, NO_ID, PICKED_ROWS, .keeps_rows = true},
                               cost,
                               .change = change == NO_ID ? NO_ID : column_index(change, INCLUSIVE)};
    char *metric = column_heading(view->study, column_metric(cost));
    fputs("<h2>Call tree: ", out);
    markup_put_xml(out, metric);
    free(metric);
    fprintf(out, "</h2>\n<div class=rows><b>%s%11s %7s %11s</b>",
            change == NO_ID ? "" : "     change       ", "inclusive", "", "exclusive");
    row_choice_walk(&tree.choice, put_row, &tree);
    close_elements(&tree, 0);
    fputs("</div>\n", out);
    if (tree.choice.has_omitted_rows)
        fprintf(out, "<p class=faint>Only the %d rows that matter most are shown.</p>\n",
                MAX_TREE_ROWS);
}

bool html_put_page(const struct summary_report *report, const struct request *request,
                   struct study *study, const struct source_hints *hints, struct error *error)
{
    struct request tree_request = *request;
    tree_request.layout = (struct layout){.kind = VIEW_TREE};
    tree_request.focus = NULL;
    tree_request.zoom.count = request->layout.kind == VIEW_TREE ? request->zoom.count : 0;
    struct view *view = request_open_view(&tree_request, study, error);
    if (!view)
        return false;
    FILE *out = report->out;
    char *title = summary_title(report);
    fputs(head, out);
    put_element(out, "title", "", title);
    put_element(out, "h1", "", title);
    free(title);
    put_account(out, report->summary);
    put_findings(out, report->summary);
    uint32_t cost = study_cost_column(study, view->order.metric);
    if (cost != NO_ID) {
        fputs("<h2>Flame graph</h2>\n", out);
        report_flame(&(struct report){view, .options = &(struct report_options){.depth = NO_ID},
                                      .out = out});
        put_tree(out, view, cost);
        html_put_hot_source(out, study, column_metric(cost), hints);
    }
    fputs("</html>\n", out);
    view_free(view);
    return !failed(&study->error) || fail(error, "%s", study->error.text);
}
