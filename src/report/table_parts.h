/* What the text and the Markdown table have in common: their title, columns and notes. */
#pragma once

#include "base/array.h"
#include "report/report.h"

/* Returns a new string. With `is_for_people` the title says "2 ranks, 8 threads", and otherwise
 * just "8 threads". */
char *table_title(const struct view *view, bool is_for_people);

/* Lists the columns to print. The caller frees the list. */
id_list table_columns(const struct report *report);

/* What the table has printed, which decides the notes that it needs. */
struct table_contents {
    id_list columns;
    size_t rows;
    bool has_dropped_run_columns;                /* some runs of a series did not fit */
    bool has_noise, has_estimates, has_unknowns; /* whether NOISE_WORD, "~" and "?" occur */
};

static inline void table_track_value_marks(struct table_contents *contents, const char *value)
{
    contents->has_estimates |= *value == '~';
    contents->has_unknowns |= *value == '?';
}

/* Lists the notes to print after the rows. The caller frees them with string_list_free. */
string_list table_notes(const struct report *report, const struct table_contents *table);
