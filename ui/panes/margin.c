#include "ui/panes/margin.h"

#include "present/number.h"
#include "ui/term/theme.h"

#include <math.h>

enum { SHARE_WIDTH = 7 };

struct pen margin_draw(int y, bool is_current, const struct view *costs, const struct row *row,
                       uint32_t column, double hottest)
{
    struct pen pen = pen_on_line(y);
    paint(&pen, STYLE_KEY, is_current ? ">" : " ");
    if (row) {
        double heat = hottest > 0 ? fabs(row->values[column]) / hottest : 0;
        paint_right(&pen, MARGIN_COST_END - 1, STYLE_PLAIN,
                    number_of_cell(costs, row, column).text);
        paint_right(&pen, SHARE_WIDTH, STYLE_PLAIN, percent_of_cell(costs, row, column).text);
        pen.x++;
        paint(&pen, theme_heat(heat),
              theme_glyphs()->across[heat > 0 ? (int)ceil(8 * fmin(heat, 1)) : 0]);
    }
    pen.x = MARGIN_COST_END + SHARE_WIDTH + 2;
    return pen;
}
