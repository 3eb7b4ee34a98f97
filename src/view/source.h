/* A source file, found on this machine, with the cost of each line. */
#pragma once

#include "base/array.h"
#include "base/path.h"
#include "view/ranking.h"
#include "view/source_search.h"
#include "view/syntax.h"
#include "view/view.h"

struct source {
    const char *recorded; /* as the profile names it */
    char *path;           /* where it is, or NULL */
    path_list tried;      /* where it is not */
    struct error error;   /* why it could not be read */

    char *text;
    uint8_t *syntax;           /* by byte of the text */
    ARRAY(const char *) lines; /* from line 1 */

    struct view *costs; /* flat, by line, of this file */
    struct map rows;    /* from a line to its place among that view's known rows */
};

/* Whether the name stands for a file at all, unlike "<unknown file>" or "[libc.so]". */
bool source_is_named(const char *recorded);

/* Whether any of the program's own source files is on this machine. */
bool source_any_is_found(const struct profile *profile, const struct source_hints *hints);

/* Close it before the study. */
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

/* The lines that have a cost, the costliest first. The caller frees the list. */
ranked_list source_hot_lines(const struct source *source, uint32_t column);

/* How many bytes from this place in a line on are of one kind. */
size_t source_syntax_at(const struct source *source, const char *at, enum syntax *kind);
