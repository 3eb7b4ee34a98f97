#include "report/flame_picture.h"

#include "base/array.h"
#include "base/index.h"
#include "base/memory.h"
#include "model/values.h"
#include "present/columns.h"
#include "present/number.h"
#include "present/palette.h"
#include "present/shorten.h"
#include "present/wording.h"
#include "report/svg.h"
#include "report/table_parts.h"
#include "study/compare/significance.h"
#include "study/study.h"
#include "view/flame.h"
#include "view/view.h"
#include "view/walk.h"

#include <stdlib.h>

enum { DEFAULT_LEVELS = 200, MAX_LEVELS = 1000, MIN_LABEL_CHARS = 3, MAX_TOOLTIP_WIDTH = 300 };

static char *box_tooltip(const struct view *view, const struct row *row, uint32_t column)
{
    uint32_t change_metric = study_find_change(view->study, column_metric(column));
    uint32_t change_column =
        change_metric == NO_ID ? NO_ID : column_index(change_metric, column_side(column));
    struct number change =
        change_column == NO_ID ? (struct number){""} : number_of_cell(view, row, change_column);
    char *name = wording_of_row(view, row, MAX_TOOLTIP_WIDTH, "..");
    char *tooltip = format_text(
        "%s: %s %s%s%s%s", name, number_of_cell(view, row, column).text,
        percent_of_cell(view, row, column).text, *change.text ? ", change " : "", change.text,
        *change.text && change_is_noise(view->study, row->values, change_column) ? " (" NOISE_WORD
                                                                                   ")"
                                                                                 : "");
    free(name);
    return tooltip;
}

static void put_box(const struct report *report, struct map *packages, struct flame_box box,
                    uint32_t column, int y)
{
    int width = box.end - box.start;
    int label_chars = width / SVG_CHAR_WIDTH - 1;
    char *label = label_chars < MIN_LABEL_CHARS
                      ? format_text("%s", "")
                      : shorten_clip(wording_of_row(report->view, box.row, label_chars, ".."),
                                     label_chars, "..");
    char *tooltip = box_tooltip(report->view, box.row, column);
    int gap = width > 2;
    svg_put_box(report->out, SVG_MARGIN + box.start, y, width - gap,
                palette_flame_colour(packages, report->view, box.row), tooltip, label);
    free(tooltip);
    free(label);
}

void report_flame(struct report *report)
{
    struct view *view = report->view;
    uint32_t column = study_cost_column(view->study, view->order.metric);
    struct row *first = walk_first(view);
    if (!first || column == NO_ID) {
        svg_start(report->out, "There is no cost to draw.", 0);
        svg_end(report->out);
        return;
    }
    struct row *base = flame_base(view, first);
    uint32_t depth = report->options->depth;
    /* Depth 0 is the level below the total, so a graph that starts at the total needs one more. */
    uint32_t levels = depth == NO_ID       ? DEFAULT_LEVELS
                      : depth < MAX_LEVELS ? depth + !base->level
                                           : MAX_LEVELS;
    flame boxes = flame_lay_out(view, base, SVG_WIDTH - 2 * SVG_MARGIN, base->level + levels);
    uint32_t deepest = array_last(&boxes).row->level - base->level;

    char *view_title = table_title(view, true);
    char *metric = column_heading(view->study, column_metric(column));
    char *title =
        format_text("%s: %s%s%s", view_title, metric,
                    study_compares(view->study) ? "; red is worse and green is better" : "",
                    deepest == levels && depth == NO_ID ? "; --depth shows deeper calls" : "");
    int top = svg_start(report->out, title, (int)deepest + 1);
    struct map packages = {0};
    array_each (box, &boxes)
        put_box(report, &packages, *box, column,
                top + SVG_LINE_HEIGHT * (int)(box->row->level - base->level));
    svg_end(report->out);
    map_free(&packages);
    free(title);
    free(metric);
    free(view_title);
    array_free(&boxes);
}
