#include "report/timeline_text.h"

#include "base/array.h"
#include "base/memory.h"
#include "base/text.h"
#include "present/paragraph.h"
#include "present/time_legend.h"
#include "present/time_words.h"
#include "present/wording.h"
#include "study/study.h"
#include "view/time_grid.h"
#include "view/time_rows.h"
#include "view/walk.h"

#include <stdlib.h>

enum { DEFAULT_WIDTH = 80, DEFAULT_MAX_BANDS = 64 };

struct text_chart {
    FILE *out;
    const struct timeline *timeline;
    struct time_grid grid;
    struct time_legend legend;
    int width, label_width;
};

char *timeline_title(const struct timeline *timeline, const struct study *study)
{
    const struct profile *profile = timeline->run->loaded;
    char *naming = time_words_naming(timeline->naming);
    char *selection = timeline->run->selected.count ? wording_of_selection(study) : NULL;
    char *range = study->settings.time.range ? wording_of_range(study->interval->range) : NULL;
    char *helpers = wording_of_helpers(timeline->lanes.helper_count);
    char *title =
        format_text("%s (%s), timeline %s%s%s%s%s%s%s", profile->title, profile->format, naming,
                    selection ? ", only " : "", selection ? selection : "", range ? ", from " : "",
                    range ? range : "", *helpers ? ", " : "", helpers);
    free(helpers);
    free(range);
    free(selection);
    free(naming);
    return title;
}

static int choose_label_width(const struct text_chart *chart)
{
    int widest = 0;
    for (uint32_t band = 0; band < chart->grid.bands; band++) {
        char *label = time_words_band(chart->timeline, &chart->grid, band);
        widest = text_width(label) > widest ? text_width(label) : widest;
        free(label);
    }
    return widest < chart->width / 3 ? widest : chart->width / 3;
}

static void put_band(const struct text_chart *chart, uint32_t band)
{
    char *label = time_words_elide_middle(time_words_band(chart->timeline, &chart->grid, band),
                                          chart->label_width, "..");
    fputs(label, chart->out);
    /* Blanks are written only before a symbol, so that the line does not end in any. */
    int blanks = chart->label_width + 1 - text_width(label);
    free(label);
    for (uint32_t column = 0; column < chart->grid.axis.columns; column++) {
        char symbol = time_legend_symbol(&chart->legend, chart->timeline,
                                         time_grid_cell(&chart->grid, band, column));
        if (symbol != ' ')
            fprintf(chart->out, "%*s%c", blanks, "", symbol);
        blanks = symbol == ' ' ? blanks + 1 : 0;
    }
    putc('\n', chart->out);
}

static void put_legend(const struct text_chart *chart)
{
    array_each (entry, &chart->legend.entries) {
        char *name = time_words_label(chart->timeline, entry->label, chart->width - 3, "..");
        fprintf(chart->out, "%-2s %s\n", time_legend_key(entry).text, name);
        free(name);
    }
    if (chart->legend.has_others)
        fprintf(chart->out, "%c%c others\n", SYMBOL_OTHER, SYMBOL_OTHER_MARKED);
    if (chart->legend.has_idle)
        fprintf(chart->out, "%c  mostly idle\n", SYMBOL_MOSTLY_IDLE);
}

/* Writes a note, and frees the text. */
static void put_note(const struct text_chart *chart, char *text)
{
    paragraph_print(chart->out, text, 0, 0, chart->width);
    free(text);
}

static void put_notes(const struct text_chart *chart, const struct view *view,
                      const struct row *marked)
{
    if (marked) {
        char *name = wording_of_row(view, marked, chart->width / 2, "..");
        char *explanation = time_legend_explain_marks(&chart->legend, name);
        put_note(chart, explanation ? format_text("%s.", explanation)
                                    : format_text("%s is in no cell of the timeline.", name));
        free(explanation);
        free(name);
    }
    if (chart->grid.bands < chart->grid.lane_count)
        put_note(chart, format_text("%u lanes are joined into %u bands; --limit sets how many.",
                                    chart->grid.lane_count, chart->grid.bands));
    /* With a range of time, the caveat is among the warnings already. */
    if (chart->timeline->times->caveat && !view->study->settings.time.range)
        put_note(chart, format_text("Note: %s", chart->timeline->times->caveat));
}

void timeline_put_text(FILE *out, const struct timeline *timeline, struct view *view,
                       const struct report_options *options)
{
    uint32_t lanes = timeline_count_lanes(timeline);
    uint32_t max_bands = options->limit == NO_ID ? DEFAULT_MAX_BANDS
                         : options->limit        ? options->limit
                                                 : 1;
    const struct row *marked = view->focus ? walk_first(view) : NULL;
    bool *marks = time_rows_mark_slots(view, marked);
    struct text_chart chart = {
        out,
        timeline,
        {.axis.range = timeline_clip_range(timeline, view->study->interval->range),
         .lane_count = lanes,
         .bands = lanes < max_bands ? lanes : max_bands,
         .marks = marks,
         .reads_all = true},
        .width = options->width ? (int)options->width : DEFAULT_WIDTH};
    chart.label_width = choose_label_width(&chart);
    chart.grid.axis.columns = (uint32_t)(chart.width - chart.label_width - 1);
    time_grid_fill(&chart.grid, timeline);
    time_legend_update(&chart.legend, timeline, &chart.grid);

    put_note(&chart, timeline_title(timeline, view->study));
    putc('\n', out);
    for (uint32_t band = 0; band < chart.grid.bands; band++)
        put_band(&chart, band);
    char *axis = time_words_axis(chart.grid.axis);
    fprintf(out, "%*s%s\n\n", chart.label_width + 1, "", axis);
    free(axis);
    put_legend(&chart);
    put_notes(&chart, view, marked);
    time_legend_free(&chart.legend);
    time_grid_free(&chart.grid);
    free(marks);
}
