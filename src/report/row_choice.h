/* Which of a view's rows a report prints, and the walk over them. */
#pragma once

#include "view/view.h"

enum report_format {
    REPORT_TEXT,
    REPORT_CSV,
    REPORT_JSON,
    REPORT_FOLDED,
    REPORT_PPROF,
    REPORT_MARKDOWN,
    REPORT_SVG,
    REPORT_HTML, /* of the whole study, and not of one view */
    REPORT_FORMAT_COUNT
};

enum { MIN_REPORT_WIDTH = 40 };

struct report_options {
    enum report_format format;
    uint32_t depth, limit; /* --depth and --limit, or NO_ID if not given */
    bool hot_path;         /* print only the rows of the hot path */
    /* The width of the text in columns. 0 is for scripts, whose text has whole names and keeps the
     * small rows. */
    uint32_t width;
    bool folds_both_runs; /* if sorted by change or loss, a folded stack has both values */
    /* If set, the report has the rows that are open on the screen, and a table has these columns.
     * The view is not changed. */
    const id_list *screen_columns;
};

#define SMALL_ROW_SHARE 0.005 /* rows below this share of the view's top are small */

struct row_choice {
    struct view *view;
    uint32_t depth, limit; /* as for --depth and --limit; or NO_ID */
    /* Within those limits, a report has all rows, those with `picked` set, or those whose parents
     * are open on the screen. */
    enum { EVERY_ROW, PICKED_ROWS, OPEN_ROWS } rule;
    uint32_t whole_levels;          /* this many top levels are printed whole, picked or not */
    const char *default_limit_text; /* the default limit in words, or NULL if none applies */
    double min_weight;              /* a row is small below this weight; 0 keeps all rows */
    bool keeps_rows;                /* otherwise rows are freed once printed */
    /* Set by row_choice_walk. Rows below `depth` set neither. */
    bool has_omitted_rows; /* because of `limit`, or because they were not picked */
    bool has_omitted_small_rows;
};

/* Applies the options, or else the default limits of the format and view. This may set `picked` in
 * the view's rows. */
struct row_choice row_choice_for(struct view *view, const struct report_options *options);

/* Whether a child is printed, given that its parent is. */
bool row_choice_includes(const struct row_choice *choice, const struct row *row);

/* Calls `visit` for each chosen row in the order of display, until `visit` returns false. */
void row_choice_walk(struct row_choice *choice, bool (*visit)(void *state, struct row *row),
                     void *state);
