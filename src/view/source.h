/* A source file, found on this machine, with the cost of each line. */
#pragma once

#include "base/array.h"
#include "base/path.h"
#include "view/source_search.h"
#include "view/view.h"

struct source {
    const char *recorded; /* as the profile names it */
    char *path;           /* where it is, or NULL */
    path_list tried;      /* where it is not */
    struct error error;   /* why it could not be read */

    char *text;
    ARRAY(const char *) lines; /* from line 1 */

    struct view *costs; /* flat, by line, of this file */
    struct map rows;    /* from a line to its place among that view's known rows */
};

/* Whether the name stands for a file at all, unlike "<unknown file>" or "[libc.so]". */
bool source_is_named(const char *recorded);

/*  Close it before the study. */
void source_open(struct source *source, struct study *study, const char *recorded,
                 const struct source_hints *hints);
/* The same without the costs. */
void source_read(struct source *source, const struct study *study, const char *recorded,
                 const struct source_hints *hints);
void source_close(struct source *source);

/* The line's row in `costs`, or NULL. */
const struct row *source_row(const struct source *source, uint32_t line);

/* The column to show for a line: where its calls' cost is unknown, that of its own. */
uint32_t source_column(const struct row *row, uint32_t column);

/* The largest cost of a line, and which line that is; within a procedure unless that is NULL. */
double source_hottest(const struct source *source, uint32_t column, const char *procedure,
                      uint32_t *line);

/* The nearest line after or before this one with a twentieth of the hottest's cost, wrapping round.
 * 0 if there is none. */
uint32_t source_next_hot(const struct source *source, uint32_t column, uint32_t line, bool forward);
