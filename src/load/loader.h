/* What a format provides, and what it gets. */
#pragma once

#include "base/input.h"
#include "base/path.h"
#include "load/load.h"
#include "model/graph/solve.h"

#define COMPARE_RUNS "compare runs with --baseline, --repeats or --series"

struct load {
    struct profile *profile; /* empty, and finished or freed by the caller */
    const struct load_options *options;
    struct error *error;
    /* In natural order; each passed `probe` or `is_companion`. An input opens when it is first
     * read. Close each when done with it: a run can have more files than a process may open. */
    struct input *inputs;
    size_t input_count;
    struct symbol_cache *cache; /* that of the options, or its own */
    struct rank_files *ranks;   /* which rank each input is; see rank_files.h */
};

/* The start of a file, unpacked and followed by a NUL. */
struct head {
    struct bytes bytes;
    const char *text; /* the same without a byte order mark */
    const char *path;
    const struct load_options *options;
};

struct loader {
    const char *name; /* the report's `format` */
    bool (*probe)(const struct head *head);
    bool (*load)(struct load *load);

    /* The rest is optional. */

    /* Lists the files that make a profile of this format in a directory, if there is one. */
    void (*find)(const char *directory, path_list *files);
    /* A file that may be given with such a profile, but does not tell the format. */
    bool (*is_companion)(const struct head *head);
    bool takes_symbols;
    /* Where `find` takes one kind of file of several: the patterns of them all, and then NULL. In a
     * folder that fits one they are tried too. */
    const char *const *usual_names;
};

/* input_line, which also fails with the line's number once the profile has passed a limit. */
char *load_line(struct load *load, struct input *input, size_t *size);

/* The head of an input of which nothing has been read yet; valid until something is. */
struct head head_of(const struct load *load, struct input *input);

/* Whether it is a regular file whose first few bytes, as they are stored, pass the test. */
bool file_starts_as(const char *path, bool (*fits)(struct bytes head));

/* The start of the line after this one in a head's text, or NULL. */
const char *head_next_line(const char *line);
