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

enum { LOG_WIDTH = 80, USUAL_LINES = 64 };

struct sheet {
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
    char *helpers = wording_of_helpers(timeline->lanes.helpers);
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

static int widest_label(const struct sheet *sheet)
{
    int widest = 0;
    for (uint32_t band = 0; band < sheet->grid.bands; band++) {
        char *label = time_words_band(sheet->timeline, &sheet->grid, band);
        widest = text_width(label) > widest ? text_width(label) : widest;
        free(label);
    }
    return widest < sheet->width / 3 ? widest : sheet->width / 3;
}

static void put_band(const struct sheet *sheet, uint32_t band)
{
    char *label = time_words_fit(time_words_band(sheet->timeline, &sheet->grid, band),
                                 sheet->label_width, "..");
    fputs(label, sheet->out);
    int blanks = sheet->label_width + 1 - text_width(label);
    free(label);
    for (uint32_t column = 0; column < sheet->grid.axis.columns; column++) {
        char symbol = time_legend_symbol(&sheet->legend, sheet->timeline,
                                         time_grid_cell(&sheet->grid, band, column));
        if (symbol != ' ')
            fprintf(sheet->out, "%*s%c", blanks, "", symbol);
        blanks = symbol == ' ' ? blanks + 1 : 0;
    }
    putc('\n', sheet->out);
}

static void put_legend(const struct sheet *sheet)
{
    array_each (entry, &sheet->legend.entries) {
        char *name = time_words_label(sheet->timeline, entry->label, sheet->width - 3, "..");
        fprintf(sheet->out, "%-2s %s\n", time_legend_key(entry).text, name);
        free(name);
    }
    if (sheet->legend.has_others)
        fprintf(sheet->out, "%c%c others\n", SYMBOL_OTHER, SYMBOL_OTHER_MARKED);
    if (sheet->legend.has_idle)
        fprintf(sheet->out, "%c  mostly idle\n", SYMBOL_MOSTLY_IDLE);
}

/* Writes a note, and frees the text. */
static void put_note(const struct sheet *sheet, char *text)
{
    paragraph_put(sheet->out, text, 0, 0, sheet->width);
    free(text);
}

static void put_notes(const struct sheet *sheet, const struct view *view, const struct row *marked)
{
    if (marked) {
        char *name = wording_of_row(view, marked, sheet->width / 2, "..");
        char *marks = time_legend_explain_marks(&sheet->legend, name);
        put_note(sheet, marks ? format_text("%s.", marks) : format_text("%s fills no cell.", name));
        free(marks);
        free(name);
    }
    if (sheet->grid.bands < sheet->grid.lane_count)
        put_note(sheet, format_text("%u lanes are joined into %u bands; --limit sets how many.",
                                    sheet->grid.lane_count, sheet->grid.bands));
    /* With a range of time, the caveat is among the warnings already. */
    if (sheet->timeline->times->caveat && !view->study->settings.time.range)
        put_note(sheet, format_text("Note: %s", sheet->timeline->times->caveat));
}

void timeline_put_text(FILE *out, const struct timeline *timeline, struct view *view,
                       const struct report_options *options)
{
    uint32_t lanes = timeline_count_lanes(timeline);
    uint32_t lines = options->limit == NO_ID ? USUAL_LINES : options->limit ? options->limit : 1;
    const struct row *marked = view->focus ? walk_first(view) : NULL;
    bool *marks = time_rows_mark(view, marked);
    struct sheet sheet = {out,
                          timeline,
                          {.axis.range = timeline_within(timeline, view->study->interval->range),
                           .lane_count = lanes,
                           .bands = lanes < lines ? lanes : lines,
                           .marks = marks,
                           .reads_all = true},
                          .width = options->width ? (int)options->width : LOG_WIDTH};
    sheet.label_width = widest_label(&sheet);
    sheet.grid.axis.columns = (uint32_t)(sheet.width - sheet.label_width - 1);
    time_grid_fill(&sheet.grid, timeline);
    time_legend_update(&sheet.legend, timeline, &sheet.grid);

    put_note(&sheet, timeline_title(timeline, view->study));
    putc('\n', out);
    for (uint32_t band = 0; band < sheet.grid.bands; band++)
        put_band(&sheet, band);
    char *axis = time_words_axis(sheet.grid.axis);
    fprintf(out, "%*s%s\n\n", sheet.label_width + 1, "", axis);
    free(axis);
    put_legend(&sheet);
    put_notes(&sheet, view, marked);
    time_legend_free(&sheet.legend);
    time_grid_free(&sheet.grid);
    free(marks);
}
