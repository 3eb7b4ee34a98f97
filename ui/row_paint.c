#include "ui/row_paint.h"

#include "base/memory.h"
#include "match/pattern.h"
#include "model/values.h"
#include "present/number.h"
#include "study/compare/significance.h"
#include "study/study.h"
#include "ui/find.h"
#include "ui/overview.h"
#include "ui/term/paint.h"
#include "ui/term/theme.h"
#include "view/view.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum style row_paint_style(const struct view *view, const struct row *row, uint32_t column)
{
    if (change_is_noise(view->study, row->values, column))
        return STYLE_FAINT;
    if (!study_is_change(view->study, column))
        return STYLE_PLAIN;
    enum preference preference = study_preference(view->study, column_metric(column));
    if (preference == NEITHER_IS_BETTER)
        return STYLE_PLAIN;
    return (row->values[column] > 0) == (preference == MORE_IS_BETTER) ? STYLE_BETTER : STYLE_WORSE;
}

void row_paint_percent(struct pen *pen, int width, const struct view *view, const struct row *row,
                       uint32_t column)
{
    paint_right(pen, width, row_paint_style(view, row, column),
                change_is_noise(view->study, row->values, column)
                    ? NOISE_WORD
                    : percent_of_cell_within(view, row, column, width - 1).text);
}

void row_paint_bar(struct pen *pen, int width, const struct view *view, const struct row *row,
                   uint32_t column)
{
    double fraction = fabs(row->values[column] / study_percent_base(view->study, column));
    pen->x++;
    paint_bar(pen, width - 1,
              study_is_change(view->study, column) ? row_paint_style(view, row, column)
                                                   : theme_heat(fraction),
              fraction);
}

void row_paint_match(struct browser *browser, struct pen pen, const struct row *row,
                     const char *name)
{
    struct search *search = find_current_search(browser);
    if (!search || !row_matches(search->matchers, row))
        return;
    struct extent found;
    if (search->matchers->pattern->field != FIELD_NAME ||
        !pattern_find(search->matchers->pattern, name, &found) || found.start >= found.end)
        found = (struct extent){0, strlen(name)};
    char *before = format_text("%.*s", (int)found.start, name);
    pen.x += paint_width(before);
    paint_format(&pen, STYLE_MATCH, "%.*s", (int)(found.end - found.start), name + found.start);
    free(before);
}

enum side row_paint_side(struct browser *browser, enum side otherwise)
{
    return in_overview(browser) ? overview_side(browser)
                                : view_sort_side(current_tab(browser)->view, otherwise);
}
