/* A source file, found on this machine, with the cost of each line. */
#pragma once

#include "base/array.h"
#include "base/path.h"
#include "view/ranking.h"
#include "view/source_search.h"
#include "view/syntax.h"
#include "view/view.h"

struct source {
    const char *recorded_path; /* the path that the profile gives */
    char *path;                /* where it was found, or NULL */
    path_list tried;           /* the paths that were tried without success */
    struct error error;        /* why it could not be read */

    char *text;                /* the file's contents, with a NUL at the end of each line */
    uint8_t *syntax;           /* an enum syntax for each byte of the text */
    ARRAY(const char *) lines; /* pointers into `text`; lines.items[0] is line 1 */

    struct view *costs; /* a flat view of this file, grouped by line */
    struct map rows;    /* from a line number to its row's position in that view */
};

/* Whether the recorded name is a path, and not a placeholder like "<unknown file>" or
 * "[libc.so]". */
bool source_is_file_name(const char *recorded);

/* Whether any of the program's own source files is on this machine. Only the first 100 files are
 * looked for. */
bool source_any_is_found(const struct profile *profile, const struct source_hints *hints);

/* Reads the file and measures its lines. Close the source before the study. */
void source_open(struct source *source, struct study *study, const char *recorded,
                 const struct source_hints *hints);
/* Reads the file, but does not measure its lines. */
void source_read(struct source *source, const struct study *study, const char *recorded,
                 const struct source_hints *hints);
void source_close(struct source *source);

/* Returns the line's row in `costs`, or NULL. */
const struct row *source_row(const struct source *source, uint32_t line);

/* Returns `column`, or its metric's exclusive column if the row's value in `column` is unknown. */
uint32_t source_column(const struct row *row, uint32_t column);

/* Sets `line` to the costliest line, within `procedure` unless that is NULL, and returns its cost.
 * Both are 0 if no line has a cost. */
double source_hottest_line(const struct source *source, uint32_t column, const char *procedure,
                           uint32_t *line);

/* Lists the lines that have a cost, the costliest first. The caller frees the list. */
ranked_list source_hot_lines(const struct source *source, uint32_t column);

/* Sets `kind` to the syntax at `at`, and returns how many bytes of the line from there on have that
 * syntax. */
size_t source_syntax_at(const struct source *source, const char *at, enum syntax *kind);
