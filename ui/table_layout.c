#include "ui/table_layout.h"

#include "base/array.h"
#include "base/memory.h"
#include "base/text.h"
#include "model/metric.h"
#include "model/values.h"
#include "present/columns.h"
#include "present/number.h"
#include "present/series_words.h"
#include "study/compare/significance.h"
#include "study/study.h"
#include "study/threads/selection.h"
#include "ui/term/paint.h"
#include "view/view.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MIN_NAMES_WIDTH = 30,
    MAX_NAMES_WIDTH = 80,
    MAX_LEADING_WIDTH = 48, /* of all columns before the names */
    MAX_TITLE_WIDTH = 16,
    MIN_WIDTH_FOR_FULL_RUNS = 100,     /* a narrower table makes a series' columns compact */
    MIN_WIDTH_FOR_FIRST_PERCENT = 101, /* for a percentage in a first column that is not sorted */
    MIN_WIDTH_FOR_EXTRAS = 110, /* to reserve room for the bar, and to add more percentages */
    COMPACT_RUN_WIDTH = 7
};

/* Returns whether a statistic of this metric, such as its maximum, is shown too, and stores
 * which. */
static bool find_shown_statistic(const struct browser *browser, uint32_t metric,
                                 enum statistic *statistic)
{
    array_each (other, &browser->shown.metrics) {
        struct metric_info info = current_study(browser)->infos.items[*other];
        if (info.base == metric && *other != metric) {
            *statistic = info.statistic;
            return true;
        }
    }
    return false;
}

/* Fills a heading whose second line need not say "inclusive" or "exclusive". A long name takes both
 * lines. A short one stands above its unit, or on the second line if it has no unit. */
static void wrap_title(struct cell_layout *cell, const struct metric *metric, const char *name)
{
    const char *unit = number_heading_unit(metric);
    int first_line_bytes = paint_width(name) < MAX_TITLE_WIDTH - 2
                               ? 0
                               : (int)paint_wrap_length(name, MAX_TITLE_WIDTH - 2);
    if (first_line_bytes || !unit) {
        snprintf(cell->title, sizeof cell->title, "%.*s",
                 first_line_bytes && name[first_line_bytes - 1] == ' ' ? first_line_bytes - 1
                                                                       : first_line_bytes,
                 name);
        snprintf(cell->subtitle, sizeof cell->subtitle, "%s", name + first_line_bytes);
    } else {
        snprintf(cell->title, sizeof cell->title, "%s", name);
        snprintf(cell->subtitle, sizeof cell->subtitle, "%s", unit);
    }
}

static void set_cell_titles(const struct browser *browser, struct cell_layout *cell)
{
    const struct study *study = current_study(browser);
    const char *side = column_side_name(cell->column);
    snprintf(cell->subtitle, sizeof cell->subtitle, "%s", side);
    if (cell->column == CALLS_COLUMN)
        return;
    uint32_t metric_id = column_metric(cell->column);
    const struct metric *metric = &study->metrics.items[metric_id];
    const struct metric *base = &study->metrics.items[study->infos.items[metric_id].base];
    char *name = column_heading(study, study->infos.items[metric_id].base);
    enum statistic other_statistic;
    if (statistic_is_of_series(study->infos.items[metric_id].statistic)) {
        char *heading =
            metric_id == study->loss
                ? format_text("loss")
                : series_heading(study->settings.series, metric_id - study->first_series_metric);
        /* A series divides a metric that adds up by the workers, and shows a ratio as it is. */
        if (metric_id == study->loss)
            snprintf(cell->title, sizeof cell->title, "%.50s %s", name, side);
        else
            snprintf(cell->title, sizeof cell->title, "%s %s", side,
                     study->infos.items[metric_id].adds_up ? "per worker" : "in each run");
        snprintf(cell->subtitle, sizeof cell->subtitle, "%s", heading);
        free(heading);
    } else if (metric != base || find_shown_statistic(browser, metric_id, &other_statistic)) {
        snprintf(cell->title, sizeof cell->title, "%.60s %s", name, side);
        snprintf(cell->subtitle, sizeof cell->subtitle, "%s",
                 metric != base           ? metric_info_suffix(study->infos.items[metric_id])
                 : study->settings.series ? "last run"
                 : !statistic_is_spread(other_statistic)     ? "this run"
                 : study->runs[THIS_RUN].selected.count != 1 ? "sum"
                                                             : "selected");
    } else if (columns_sides_are_alike(study)) {
        wrap_title(cell, metric, name);
    } else {
        /* Only the first metric has room for its unit in the title. */
        const char *unit =
            metric_id == browser->shown.metrics.items[0] ? number_heading_unit(metric) : NULL;
        unit = texts_equal(unit, name) ? NULL : unit;
        snprintf(cell->title, sizeof cell->title, "%s%s%s", name, unit ? ", " : "",
                 unit ? unit : "");
    }
    free(name);
}

/* Whether a neighbouring column has the same base metric, so that one title spans both. */
static bool shares_title(const struct browser *browser, size_t position)
{
    const id_list *columns = &browser->shown.columns;
    const struct metric_info *infos = current_study(browser)->infos.items;
    for (size_t other = position ? position - 1 : 1;
         other <= position + 1 && other < columns->count; other += 2)
        if (columns->items[other] != CALLS_COLUMN &&
            infos[column_metric(columns->items[other])].base ==
                infos[column_metric(columns->items[position])].base)
            return true;
    return false;
}

static struct cell_layout plan_cell(const struct browser *browser, size_t position, bool is_sorted)
{
    const struct study *study = current_study(browser);
    struct cell_layout cell = {.column = browser->shown.columns.items[position]};
    set_cell_titles(browser, &cell);
    bool has_estimate_mark = study->runs[THIS_RUN].shape->is_unfolded;
    cell.width = 8 + has_estimate_mark;
    if (cell.column != CALLS_COLUMN) {
        uint32_t metric = column_metric(cell.column);
        cell.width += number_has_scaled_unit(&study->metrics.items[metric]) ? 1 : 0;
        cell.width += study_is_change(study, cell.column);
    }
    cell.has_percent = (is_sorted || position == browser->shown.first) &&
                       !isnan(study_percent_base(study, cell.column));
    cell.has_percent &= is_sorted || browser->table.width >= MIN_WIDTH_FOR_FIRST_PERCENT;
    /* The word "noise" is drawn in place of the percentage, so a column of changes needs room for a
     * percentage. */
    cell.has_percent |= study_is_change(study, cell.column) &&
                        (is_sorted || study->settings.series) &&
                        (cell.has_percent || change_has_noise(study, column_metric(cell.column)) ||
                         !isnan(study_percent_base(study, cell.column)));
    if (browser->table.width < MIN_WIDTH_FOR_FULL_RUNS && cell.column != CALLS_COLUMN &&
        statistic_is_of_series(study->infos.items[column_metric(cell.column)].statistic)) {
        cell.shows_percent_only =
            study_is_change(study, cell.column) && !isnan(study_percent_base(study, cell.column));
        cell.width = cell.shows_percent_only               ? 1
                     : study_is_change(study, cell.column) ? cell.width
                                                           : COMPACT_RUN_WIDTH + has_estimate_mark;
    }
    int subtitle_width = clamp(paint_width(cell.subtitle) + 1 + is_sorted, 0, MAX_TITLE_WIDTH);
    int title_width = cell.column == CALLS_COLUMN || shares_title(browser, position)
                          ? 0
                          : clamp(paint_width(cell.title) + 1, 0,
                                  MAX_TITLE_WIDTH + browser->table.width / 25 - 3);
    cell.width =
        clamp(cell.width, subtitle_width - (cell.has_percent ? PERCENT_WIDTH : 0), INT16_MAX);
    cell.width = clamp(cell.width + (cell.has_percent ? PERCENT_WIDTH : 0), title_width, INT16_MAX);
    return cell;
}

/* Spare room goes to a bar for the sorted column, and then to more percentages. */
static void use_spare_room(const struct browser *browser, struct table_layout *layout,
                           uint32_t sorted, int spare)
{
    for (size_t i = 0; i < layout->count; i++) {
        struct cell_layout *cell = &layout->cells[i];
        cell->has_bar = cell->column == sorted && cell->has_percent && spare >= BAR_WIDTH;
        cell->width += cell->has_bar ? BAR_WIDTH : 0;
        spare -= cell->has_bar ? BAR_WIDTH : 0;
    }
    for (size_t i = 0; i < layout->count && spare >= PERCENT_WIDTH &&
                       browser->table.width >= MIN_WIDTH_FOR_EXTRAS;
         i++) {
        struct cell_layout *cell = &layout->cells[i];
        if (cell->has_percent || current_study(browser)->settings.series ||
            isnan(study_percent_base(current_study(browser), cell->column)))
            continue;
        cell->has_percent = true;
        cell->width += PERCENT_WIDTH;
        spare -= PERCENT_WIDTH;
    }
}

/* A series has a group of columns for each side, inclusive and exclusive. If only part of the
 * second group fits, this drops that group, since its columns would look like further runs. Returns
 * the width that was freed. */
static int drop_partial_side(const struct browser *browser, struct table_layout *layout)
{
    const id_list *columns = &browser->shown.columns;
    size_t next = browser->shown.first + layout->count;
    if (!layout->count || next >= columns->count)
        return 0;
    enum side partial_side = column_side(columns->items[next]);
    int freed_width = 0;
    while (column_side(layout->cells[0].column) != partial_side &&
           column_side(layout->cells[layout->count - 1].column) == partial_side)
        freed_width += layout->cells[--layout->count].width;
    return freed_width;
}

/* Counts the cells that go before the names: all if they are narrow enough, or else the first ones
 * that share a title. In a series it is only the first cell. */
static size_t count_leading(const struct table_layout *layout, bool is_series)
{
    int width = 0;
    size_t same_title_count = 0;
    for (size_t i = 0; i < layout->count; i++) {
        width += layout->cells[i].width;
        same_title_count += same_title_count == i &&
                            (!i || (!is_series && width <= MAX_LEADING_WIDTH &&
                                    strcmp(layout->cells[i].title, layout->cells->title) == 0));
    }
    return width <= MAX_LEADING_WIDTH && !is_series ? layout->count : same_title_count;
}

/* Sets where each cell, the names and the sparkline start. Screen column 0 is for the cursor. */
static void place_cells(struct table_layout *layout)
{
    int x = 1;
    for (size_t i = 0; i <= layout->count; i++) {
        if (i == layout->leading_count) {
            layout->name_start = x + 1;
            x += 1 + layout->name_width;
        }
        if (i < layout->count) {
            layout->cells[i].start = x;
            x += layout->cells[i].width;
        }
    }
    layout->spark_start = x + 1;
}

struct table_layout table_lay_out(struct browser *browser)
{
    struct table_layout layout = {0};
    uint32_t sorted = view_sort_column(current_tab(browser)->view);
    const struct series *series = current_study(browser)->settings.series;
    layout.spark_width = series && browser->table.width >= 2 * MIN_NAMES_WIDTH
                             ? (int)sparkline_width(series) + 1
                             : 0;
    int room = browser->table.width - 3 - layout.spark_width -
               clamp(series ? browser->table.width / 3 : browser->table.width * 2 / 5,
                     MIN_NAMES_WIDTH, MAX_NAMES_WIDTH);
    /* On a wide screen, the bar matters more than one more column. */
    int bar_width = browser->table.width >= MIN_WIDTH_FOR_EXTRAS ? BAR_WIDTH : 0;
    room -= bar_width;
    for (size_t at = browser->shown.first;
         at < browser->shown.columns.count && layout.count < MAX_TABLE_COLUMNS; at++) {
        struct cell_layout cell =
            plan_cell(browser, at, browser->shown.columns.items[at] == sorted);
        /* On a narrow screen the names shrink to make room for one column, if that takes at most
         * half of the width. */
        if (cell.width > room && (layout.count || cell.width > browser->table.width / 2))
            break;
        layout.cells[layout.count++] = cell;
        room -= cell.width;
    }
    room += series ? drop_partial_side(browser, &layout) : 0;
    use_spare_room(browser, &layout, sorted, room + bar_width);

    int used = layout.spark_width;
    for (size_t i = 0; i < layout.count; i++)
        used += layout.cells[i].width;
    layout.name_width = clamp(browser->table.width - 3 - used, 0, INT16_MAX);
    layout.leading_count = count_leading(&layout, series != NULL);
    place_cells(&layout);
    return layout;
}

void table_narrow_names(struct table_layout *layout, int width)
{
    if (layout->leading_count < layout->count && width < layout->name_width)
        layout->name_width = width;
    place_cells(layout);
}
