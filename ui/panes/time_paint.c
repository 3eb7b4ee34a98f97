#include "ui/panes/time_paint.h"

#include "base/array.h"
#include "base/memory.h"
#include "model/time/range.h"
#include "model/time/times.h"
#include "present/number.h"
#include "present/palette.h"
#include "present/time_legend.h"
#include "present/time_words.h"
#include "present/wording.h"
#include "study/threads/lanes.h"
#include "ui/term/theme.h"
#include "view/time_axis.h"
#include "view/time_grid.h"
#include "view/timeline.h"

#include <math.h>
#include <stdlib.h>

enum {
    FIXED_LINES = 4, /* the title, the sparkline, the range and the axis */
    MAX_LEGEND_LINES = 2,
    MIN_LABEL_WIDTH = 9,
    MAX_NAME_WIDTH = 20,
};

int time_paint_wanted_height(const struct time_view *view)
{
    return (int)timeline_count_lanes(view->timeline) + FIXED_LINES + MAX_LEGEND_LINES;
}

/* Returns the width of the lanes' labels. It measures a fixed sample of the lanes, so that the
 * cells do not move during scrolling. */
static int label_width(const struct timeline *timeline)
{
    enum { SAMPLED_LANES = 64 };
    uint32_t count = timeline_count_lanes(timeline);
    int widest = MIN_LABEL_WIDTH;
    for (uint32_t from_end = 0; from_end < count; from_end += count / SAMPLED_LANES + 1)
        widest =
            clamp(paint_width(timeline_lane_text(timeline, count - 1 - from_end)), widest, COLS);
    return clamp(widest, 0, COLS / 4);
}

struct time_layout time_paint_layout(const struct time_view *view, struct area area)
{
    int lanes = (int)timeline_count_lanes(view->timeline);
    int room = area.height - FIXED_LINES;
    /* If the lanes and the whole legend do not fit, the legend shrinks where that lets all lanes
     * fit, and in a low pane. */
    bool shrinks_legend = room < lanes + MAX_LEGEND_LINES && (room == lanes + 1 || room < 6);
    int legend_lines = !shrinks_legend ? MAX_LEGEND_LINES : room > 1 ? 1 : 0;
    return (struct time_layout){area, label_width(view->timeline) + 2,
                                clamp(room - legend_lines, 1, lanes), legend_lines};
}

static void paint_title(const struct time_view *view, struct area area)
{
    const struct timeline *timeline = view->timeline;
    struct time_cell cell = time_view_cell(view);
    struct time_range when = axis_column_range(time_view_axis(view), time_view_column(view));
    char *naming = time_words_naming(view->naming);
    char *moment = wording_of_moment(when.from, (when.to - when.from) / 2);
    char *name = cell.slot ? time_words_label(timeline, timeline_name_at(timeline, cell.slot).label,
                                              COLS / 3, theme_glyphs()->ellipsis)
                           : format_text("nothing");
    char *helpers = wording_of_helpers(timeline->lanes.helper_count);
    paint_title_bar(area, "Timeline %s, at %s: %s%s%s%s%s%s%s", naming, moment, name,
                    cell.slot ? " " : "", cell.slot && view->grid.is_estimate ? "~" : "",
                    number_percent(cell.slot ? cell.label_fraction : NAN).text,
                    cell.slot ? " of the cell" : "", *helpers ? ", " : "", helpers);
    free(naming);
    free(moment);
    free(name);
    free(helpers);
}

/* Without the 256 colours, two names may look the same, so cells show letters. */
static bool needs_letters(void)
{
    return !theme_has_256_colours();
}

/* A cell that is not `is_tall` is drawn lower, so that the selected row's cells stand out. */
static void paint_cell(struct pen *pen, char symbol, uint8_t colour, bool is_tall)
{
    char letter[] = {symbol, '\0'};
    if (colour == NO_COLOUR)
        paint(pen, STYLE_FAINT, letter);
    else if (!theme_has_colour())
        paint(pen, STYLE_PLAIN, letter);
    else if (needs_letters() || !theme_has_blocks())
        paint(pen, STYLE_BACKGROUND + colour, needs_letters() ? letter : is_tall ? " " : "_");
    else
        paint(pen, STYLE_FOREGROUND + colour, theme_glyphs()->vertical_fill[is_tall ? 7 : 5]);
}

static bool has_marks(const struct time_legend *legend)
{
    array_each (entry, &legend->entries)
        if (entry->marked_cells)
            return true;
    return false;
}

static bool is_in_range(const struct time_view *view, uint32_t column, struct time_range range)
{
    struct time_range when = axis_column_range(view->grid.axis, column);
    return time_contains(range, when.from + (when.to - when.from) / 2);
}

/* Draws one screen line. Its band is one lane, or several lanes that were merged to fit. */
static void paint_band(const struct time_view *view, struct time_layout layout, uint32_t band,
                       struct time_range range)
{
    bool is_selected = band == time_grid_band(&view->grid, view->lane);
    struct pen pen = pen_on_line(layout.area.top + 1 + (int)band);
    char *label = time_words_elide_middle(time_words_band(view->timeline, &view->grid, band),
                                          layout.left - 2, theme_glyphs()->ellipsis);
    paint(&pen, STYLE_KEY, is_selected ? ">" : " ");
    paint(&pen,
          !is_selected            ? STYLE_PLAIN
          : layout.area.has_focus ? STYLE_SELECTED
                                  : STYLE_SELECTED_UNFOCUSED,
          label);
    free(label);
    pen.x = layout.left;
    bool are_any_marked = has_marks(&view->legend);
    uint32_t cursor = is_selected ? time_view_column(view) : NO_ID;
    for (uint32_t column = 0; column < view->grid.axis.columns; column++) {
        struct time_cell cell = time_grid_cell(&view->grid, band, column);
        char symbol = time_legend_symbol(&view->legend, view->timeline, cell);
        uint8_t colour = time_legend_colour(&view->legend, view->timeline, cell);
        if (column == cursor && (layout.area.has_focus || needs_letters()))
            paint(&pen,
                  needs_letters() ? STYLE_SELECTED
                                  : STYLE_BACKGROUND + (colour ? colour : COLOUR_OF_OTHERS),
                  needs_letters() ? (char[]){symbol, '\0'} : "+");
        else if (is_in_range(view, column, range))
            paint_cell(&pen, symbol, colour, cell.is_marked || !are_any_marked);
        else if (needs_letters() || colour == NO_COLOUR)
            paint(&pen, STYLE_FAINT, (char[]){symbol, '\0'});
        else
            paint(&pen, STYLE_FOREGROUND + colour, theme_glyphs()->vertical_fill[1]);
    }
}

/* Draws the selected row's share of the time in each column. The largest share gets the full
 * height. */
static void paint_sparkline(const struct time_view *view, const struct view *rows, int y, int left)
{
    const struct time_grid *grid = view->all_lanes_grid.cells ? &view->all_lanes_grid : &view->grid;
    if (!view->row)
        return;
    char *name = wording_of_row(rows, view->row, left - 2, theme_glyphs()->ellipsis);
    paint(&(struct pen){y, 1, left - 1}, STYLE_TITLE, name);
    free(name);
    double max_marked = 0;
    for (uint32_t column = 0; column < grid->axis.columns; column++)
        max_marked = fmax(max_marked, grid->marked_fractions[column]);
    struct pen pen = {y, left, COLS};
    for (uint32_t column = 0; max_marked > 0 && column < grid->axis.columns; column++)
        paint(
            &pen, STYLE_COOL,
            theme_glyphs()
                ->vertical_fill[(int)ceil(8 * grid->marked_fractions[column] / max_marked - 0.01)]);
}

/* Draws the chosen range of time as [====], and the cursor. */
static void paint_range(const struct time_view *view, struct time_range range, int y, int left)
{
    struct time_axis axis = view->grid.axis;
    bool is_whole_run = range.from == ALL_TIME.from && range.to == ALL_TIME.to;
    bool was_inside = range.from < axis.range.from;
    uint32_t cursor = time_view_column(view);
    struct pen pen = {y, left, COLS};
    for (uint32_t column = 0; column < axis.columns; column++) {
        bool is_inside = !is_whole_run && is_in_range(view, column, range);
        bool continues =
            column + 1 < axis.columns
                ? is_in_range(view, column + 1, range)
                : axis.range.to < range.to && axis.range.to < view->timeline->extent.length;
        const char *glyph = !is_inside ? " " : !was_inside ? "[" : continues ? "=" : "]";
        paint(&pen, column == cursor ? STYLE_KEY : STYLE_WARNING,
              column == cursor ? theme_glyphs()->pointer : glyph);
        was_inside = is_inside;
    }
}

/* The space that is left for entries of the legend. */
struct legend_space {
    struct pen pen;
    int last_line;
    int reserved; /* columns reserved at the end of the last line */
};

/* Draws an entry on the lines that are left. Returns whether it fitted. */
static bool paint_entry(struct legend_space *space, struct legend_key key, uint8_t colour,
                        const char *name)
{
    if (!needs_letters())
        key.text[1] = '\0';
    struct pen *pen = &space->pen;
    int width = paint_width(key.text) + paint_width(name) + 2;
    if (width > pen_room(pen) && pen->y < space->last_line)
        *pen = pen_on_line(pen->y + 1);
    if (width > pen_room(pen) - (pen->y == space->last_line ? space->reserved : 0))
        return false;
    pen->x++;
    for (const char *symbol = key.text; *symbol; symbol++)
        paint_cell(pen, *symbol, colour, true);
    paint_format(pen, STYLE_PLAIN, " %s ", name);
    return true;
}

static void paint_names(const struct time_view *view, struct legend_space *space)
{
    const struct time_legend *legend = &view->legend;
    if (legend->has_idle)
        paint_entry(space, (struct legend_key){{SYMBOL_MOSTLY_IDLE}}, NO_COLOUR, "mostly idle");
    bool fits = true;
    bool has_others = legend->has_others;
    for (size_t at = 0; fits && at < legend->entries.count; at++) {
        const struct legend_entry *entry = &legend->entries.items[at];
        if (entry->colour == NO_COLOUR && !needs_letters()) {
            has_others = true;
            continue;
        }
        char *name = time_words_label(view->timeline, entry->label, MAX_NAME_WIDTH,
                                      theme_glyphs()->ellipsis);
        fits = paint_entry(space, time_legend_key(entry),
                           entry->colour ? entry->colour : COLOUR_OF_OTHERS, name);
        free(name);
    }
    if (!fits)
        paint_format(&space->pen, STYLE_FAINT, " %s", theme_glyphs()->ellipsis);
    else if (has_others)
        paint_entry(space, (struct legend_key){{SYMBOL_OTHER, SYMBOL_OTHER_MARKED}},
                    COLOUR_OF_OTHERS, "others");
}

/* Draws the names, and at the end a note that explains the marked cells. The note is left out if it
 * would take more than half of the room. */
static void paint_legend(const struct time_view *view, const struct view *rows, int y, int lines)
{
    enum { GAP = 5 };
    char *name = view->row
                     ? wording_of_row(rows, view->row, MAX_NAME_WIDTH, theme_glyphs()->ellipsis)
                     : NULL;
    char *note = needs_letters() ? time_legend_explain_marks(&view->legend, "the selected row")
                 : name && has_marks(&view->legend) && theme_has_blocks()
                     ? format_text("Tall cells: %s", name)
                     : NULL;
    free(name);
    int note_width = note && 2 * paint_width(note) <= lines * COLS ? paint_width(note) : 0;
    struct legend_space space = {pen_on_line(y), y + lines - 1, note_width ? note_width + GAP : 0};
    paint_names(view, &space);
    if (note_width)
        paint(&(struct pen){space.last_line, clamp(COLS - note_width - 1, 0, COLS), COLS},
              STYLE_FAINT, note);
    free(note);
}

void time_paint(const struct time_view *view, const struct view *rows, struct time_layout layout)
{
    struct time_range range = rows->study->interval->range;
    paint_title(view, layout.area);
    for (uint32_t band = 0; band < view->grid.bands; band++)
        paint_band(view, layout, band, range);
    int y = layout.area.top + 1 + layout.lane_lines;
    paint_sparkline(view, rows, y, layout.left);
    paint_range(view, range, y + 1, layout.left);
    if (view->grid.bands < timeline_count_lanes(view->timeline))
        paint_format(&(struct pen){y + 2, 1, layout.left - 1}, STYLE_FAINT, "of %u",
                     timeline_count_lanes(view->timeline));
    char *axis = time_words_axis(view->grid.axis);
    paint(&(struct pen){y + 2, layout.left, COLS}, STYLE_FAINT, axis);
    free(axis);
    if (layout.legend_lines)
        paint_legend(view, rows, y + 3, layout.legend_lines);
}
