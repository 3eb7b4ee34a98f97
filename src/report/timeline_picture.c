#include "report/timeline_picture.h"

#include "base/array.h"
#include "present/palette.h"
#include "present/time_legend.h"
#include "present/time_words.h"
#include "present/wording.h"
#include "report/svg.h"
#include "report/timeline_text.h"
#include "study/study.h"
#include "view/time_axis.h"
#include "view/time_grid.h"
#include "view/timeline.h"

#include <stdlib.h>

enum {
    DEFAULT_MAX_BANDS = 64,
    LABEL_CHARS = 22,
    PLOT_LEFT = SVG_MARGIN + (LABEL_CHARS + 1) * SVG_CHAR_WIDTH,
    TICK_PIXELS = 100, /* the least distance between two ticks */
    AXIS_LINES = 2,
    KEYS_PER_LINE = 4,
    KEY_WIDTH = (SVG_WIDTH - PLOT_LEFT) / KEYS_PER_LINE,
    MAX_TOOLTIP_WIDTH = 300,
};

struct picture {
    FILE *out;
    const struct timeline *timeline;
    struct time_grid grid; /* a column is a pixel */
    struct time_legend legend;
};

/* Returns the procedure or activity that a cell shows, or NO_ID for a cell that stays empty. */
static uint32_t label_at(const struct picture *picture, uint32_t band, uint32_t column)
{
    struct time_cell cell = time_grid_cell(&picture->grid, band, column);
    return time_legend_colour(&picture->legend, picture->timeline, cell) == NO_COLOUR
               ? NO_ID
               : timeline_name_at(picture->timeline, cell.slot).label;
}

/* Draws one line of the timeline, with a box for each stretch of cells that have the same label. */
static void put_band(const struct picture *picture, uint32_t band, int y)
{
    const struct time_grid *grid = &picture->grid;
    char *lane =
        time_words_elide_middle(time_words_band(picture->timeline, grid, band), LABEL_CHARS, "..");
    svg_put_text(picture->out, SVG_MARGIN, y, lane);
    free(lane);
    for (uint32_t first = 0, end = 0; first < grid->axis.columns; first = end) {
        uint32_t label = label_at(picture, band, first);
        while (end < grid->axis.columns && label_at(picture, band, end) == label)
            end++;
        if (label == NO_ID)
            continue;
        char *name = time_words_label(picture->timeline, label, MAX_TOOLTIP_WIDTH, "..");
        svg_put_box(picture->out, PLOT_LEFT + (int)first, y, (int)(end - first),
                    time_legend_colour(&picture->legend, picture->timeline,
                                       time_grid_cell(grid, band, first)),
                    name, "");
        free(name);
    }
}

static void put_axis(const struct picture *picture, int y)
{
    struct time_axis axis = picture->grid.axis;
    int64_t step = axis_round_step(axis, TICK_PIXELS);
    for (int64_t tick = axis.range.from / step + (axis.range.from % step != 0);
         tick <= (axis.range.to - 1) / step; tick++) {
        int x = PLOT_LEFT + (int)axis_column_at(axis, tick * step);
        char *tick_label = wording_of_moment(tick * step, step);
        fprintf(picture->out, "<rect x=\"%d\" y=\"%d\" width=\"1\" height=\"%d\"/>", x, y,
                SVG_LINE_HEIGHT / 2);
        if (x < SVG_WIDTH - TICK_PIXELS / 2)
            svg_put_text(picture->out, x + SVG_CHAR_WIDTH / 2, y, tick_label);
        free(tick_label);
    }
}

static void put_legend_key(const struct picture *picture, int position, int top, uint8_t colour,
                           const char *name)
{
    int x = PLOT_LEFT + position % KEYS_PER_LINE * KEY_WIDTH;
    int y = top + position / KEYS_PER_LINE * SVG_LINE_HEIGHT;
    svg_put_box(picture->out, x, y, 2 * SVG_CHAR_WIDTH, colour, name, "");
    svg_put_text(picture->out, x + 3 * SVG_CHAR_WIDTH, y, name);
}

static void put_legend(const struct picture *picture, int top)
{
    int count = 0;
    bool has_others = picture->legend.has_others;
    array_each (entry, &picture->legend.entries) {
        char *name =
            time_words_label(picture->timeline, entry->label, KEY_WIDTH / SVG_CHAR_WIDTH - 4, "..");
        has_others |= entry->colour == NO_COLOUR;
        if (entry->colour != NO_COLOUR)
            put_legend_key(picture, count++, top, entry->colour, name);
        free(name);
    }
    if (has_others)
        put_legend_key(picture, count, top, COLOUR_OF_OTHERS, "others");
}

void timeline_put_picture(FILE *out, const struct timeline *timeline, const struct view *view,
                          const struct report_options *options)
{
    uint32_t lanes = timeline_count_lanes(timeline);
    uint32_t max_bands = options->limit == NO_ID ? DEFAULT_MAX_BANDS
                         : options->limit        ? options->limit
                                                 : 1;
    struct picture picture = {out, timeline,
                              .grid = {{timeline_clip_range(timeline, view->study->interval->range),
                                        SVG_WIDTH - PLOT_LEFT - SVG_MARGIN},
                                       .lane_count = lanes,
                                       .bands = lanes < max_bands ? lanes : max_bands,
                                       .reads_all = true}};
    time_grid_fill(&picture.grid, timeline);
    time_legend_update(&picture.legend, timeline, &picture.grid);
    int bands = (int)picture.grid.bands;
    int keys = 1; /* for "others" */
    array_each (entry, &picture.legend.entries)
        keys += entry->colour != NO_COLOUR;

    char *title = timeline_title(timeline, view->study);
    int top =
        svg_start(out, title, bands + AXIS_LINES + (keys + KEYS_PER_LINE - 1) / KEYS_PER_LINE);
    free(title);
    for (int band = 0; band < bands; band++)
        put_band(&picture, (uint32_t)band, top + band * SVG_LINE_HEIGHT);
    put_axis(&picture, top + bands * SVG_LINE_HEIGHT);
    put_legend(&picture, top + (bands + AXIS_LINES) * SVG_LINE_HEIGHT);
    svg_end(out);
    time_legend_free(&picture.legend);
    time_grid_free(&picture.grid);
}
