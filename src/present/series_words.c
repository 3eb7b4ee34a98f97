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
    enum { MAX_LENGTH = 9 };
    if (series->kind != SERIES_HISTORY)
        return format_text("%u", series->runs.items[position].workers);
    const char *label = series->runs.items[position].label;
    size_t size = strlen(label);
    /* Find the lengths of the prefix and the suffix that all labels share, in whole words. */
    size_t prefix = size;
    size_t suffix = size;
    array_each (other, &series->runs) {
        while (strncmp(other->label, label, prefix) != 0)
            prefix--;
        while (!ends_with(other->label, label + size - suffix))
            suffix--;
    }
    while (suffix && is_in_word(label[size - suffix]))
        suffix--;
    /* The suffix is always dropped, and the prefix only if the label is still too long. */
    size -= suffix;
    prefix = size > MAX_LENGTH && prefix < size ? prefix : 0;
    while (prefix && is_in_word(label[prefix - 1]))
        prefix--;
    return size > prefix && size - prefix <= MAX_LENGTH
               ? format_text("%.*s", (int)(size - prefix), label + prefix)
               : format_text("#%zu", position + 1);
}

size_t sparkline_width(const struct series *series)
{
    return series->runs.count < MAX_SPARKLINE_WIDTH ? series->runs.count : MAX_SPARKLINE_WIDTH;
}

void sparkline_levels(const struct study *study, const struct row *row, enum side side, int *levels)
{
    size_t width = sparkline_width(study->settings.series);
    double means[MAX_SPARKLINE_WIDTH] = {0};
    double max = 0;
    /* The last run is the one of interest, so it has a character to itself. */
    size_t earlier = study->run_count - 1;
    for (size_t bar = 0; bar < width; bar++) {
        size_t first = bar * earlier / (width - 1);
        size_t end = bar + 1 < width ? (bar + 1) * earlier / (width - 1) : first + 1;
        for (size_t at = first; at < end; at++)
            means[bar] += loss_value_at(study, row->values, side, at) / (double)(end - first);
        max = fmax(max, means[bar]);
    }
    for (size_t bar = 0; bar < width; bar++)
        levels[bar] = means[bar] > 0 ? (int)fmax(1, round(SPARK_LEVELS * (means[bar] / max))) : 0;
}
