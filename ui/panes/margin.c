#include "ui/panes/margin.h"

#include "model/values.h"
#include "present/number.h"
#include "study/study.h"
#include "ui/row_paint.h"
#include "ui/term/theme.h"
#include "view/source.h"

#include <math.h>

enum { COST_WIDTH = 9, SHARE_WIDTH = 7, CHANGE_WIDTH = 10, MIN_WIDTH_FOR_COST = 72 };

struct pen margin_draw(struct margin margin, struct area area, int line, const struct row *row)
{
    struct pen pen = pen_in(area, line, 1);
    if (margin.column == NO_ID)
        return pen;
    const struct view *costs = margin.costs;
    uint32_t column = row ? source_column(row, margin.column) : margin.column;
    uint32_t change =
        margin.shows_change ? study_find_change(costs->study, column_metric(column)) : NO_ID;
    bool has_share = !isnan(study_percent_base(costs->study, margin.column));
    if (change != NO_ID) {
        change = column_index(change, column_side(column));
        paint_right(&pen, CHANGE_WIDTH, row ? row_paint_style(costs, row, change) : STYLE_PLAIN,
                    row ? number_of_cell_within(costs, row, change, CHANGE_WIDTH - 1).text : "");
    }
    if (area.width >= MIN_WIDTH_FOR_COST || !has_share)
        paint_right(&pen, COST_WIDTH, STYLE_PLAIN,
                    row ? number_of_cell_within(costs, row, column, COST_WIDTH - 1).text : "");
    if (has_share)
        paint_right(&pen, SHARE_WIDTH, STYLE_PLAIN,
                    row ? percent_of_cell(costs, row, column).text : "");
    double heat = row && margin.hottest > 0 ? fabs(row->values[column]) / margin.hottest : 0;
    pen.x++;
    int end = pen.x + 1;
    paint(&pen, theme_heat(heat),
          theme_glyphs()->vertical_fill[heat > 0 ? (int)ceil(8 * fmin(heat, 1)) : 0]);
    pen.x = end;
    return pen;
}
