#include "present/series_words.h"

#include "base/array.h"
#include "base/memory.h"
#include "base/scan.h"
#include "study/compare/loss.h"
#include "study/compare/series.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

char *series_title(const struct series *series)
{
    struct series_run first = series->runs.items[0];
    struct series_run last = array_last(&series->runs);
    if (series->kind == SERIES_HISTORY)
        return format_text("history of %zu runs from %s to %s", series->runs.count, first.label,
                           last.label);
    return format_text("%s scaling%s from %u to %u workers", series_kind_names[series->kind],
                       series->is_guessed ? " (guessed)" : "", first.workers, last.workers);
}

static bool is_in_word(char letter)
{
    return isalnum((unsigned char)letter) || letter & 0x80;
}

char *series_heading(const struct series *series, size_t position)
{
    enum { LONGEST = 9 };
    if (series->kind != SERIES_HISTORY)
        return format_text("%u", series->runs.items[position].workers);
    const char *label = series->runs.items[position].label;
    size_t size = strlen(label);
    size_t start = size;
    size_t end = size;
    array_each (other, &series->runs) {
        while (strncmp(other->label, label, start) != 0)
            start--;
        while (!ends_with(other->label, label + size - end))
            end--;
    }
    while (end && is_in_word(label[size - end]))
        end--;
    size -= end;
    start = size > LONGEST && start < size ? start : 0;
    while (start && is_in_word(label[start - 1]))
        start--;
    return size > start && size - start <= LONGEST
               ? format_text("%.*s", (int)(size - start), label + start)
               : format_text("#%zu", position + 1);
}

size_t sparkline_width(const struct series *series)
{
    return series->runs.count < WIDEST_SPARKLINE ? series->runs.count : WIDEST_SPARKLINE;
}

void sparkline_levels(const struct study *study, const struct row *row, enum side side, int *levels)
{
    size_t width = sparkline_width(study->settings.series);
    double means[WIDEST_SPARKLINE] = {0};
    double most = 0;
    /* The last run is the one of interest, so it has a character to itself. */
    size_t earlier = study->run_count - 1;
    for (size_t place = 0; place < width; place++) {
        size_t first = place * earlier / (width - 1);
        size_t end = place + 1 < width ? (place + 1) * earlier / (width - 1) : first + 1;
        for (size_t at = first; at < end; at++)
            means[place] += loss_value_at(study, row->values, side, at) / (double)(end - first);
        most = fmax(most, means[place]);
    }
    for (size_t place = 0; place < width; place++)
        levels[place] =
            means[place] > 0 ? (int)fmax(1, round(SPARK_LEVELS * (means[place] / most))) : 0;
}
