/* The interface between a format's loader and the code that calls it. */
#pragma once

#include "base/directory.h"
#include "base/input.h"
#include "base/path.h"
#include "load/load.h"
#include "model/graph/solve.h"

/* The advice that ends a warning about separate runs. */
#define COMPARE_RUNS "compare runs with --baseline, --repeats or --series"

struct load {
    struct profile *profile; /* starts empty; the caller finishes or frees it */
    const struct load_options *options;
    struct error *error;
    /* The files in natural order, each accepted by `probe` or `is_companion`. A file is opened at
     * its first read. Close each one after use, because a run can have more files than a process
     * may keep open. */
    struct input *inputs;
    size_t input_count;
    struct symbol_cache *cache; /* options->cache, or a private one if that is NULL */
    struct rank_files *ranks;   /* which rank each input is; see rank_files.h */
};

/* The start of a file, decompressed and followed by a NUL. */
struct head {
    struct bytes bytes;
    const char *text; /* the same bytes without a byte order mark */
    const char *path;
    const struct load_options *options;
};

struct loader {
    const char *name;                       /* the format's name, as messages and reports give it */
    bool (*probe)(const struct head *head); /* whether the file has this format */
    bool (*load)(struct load *load);

    /* The rest is optional. */

    /* If the directory holds a profile of this format, appends that profile's files. */
    void (*find)(const struct directory *directory, path_list *files);
    /* Whether a file, such as an executable, may accompany this format without identifying it. */
    bool (*is_companion)(const struct head *head);
    bool takes_symbols; /* the loader uses --symbols */
    /* Glob patterns for all of the format's usual file names, ending in NULL. Set this if `find`
     * chooses among them. A profile that matches but was not loaded causes a warning, even if it
     * is one level down, in a subdirectory whose name matches too. */
    const char *const *name_patterns;
};

/* Like input_read_line, but also fails with the line number once the profile exceeds a size limit.
 */
char *load_line(struct load *load, struct input *input, size_t *size);

/* Returns the head of an input that has not been read yet. It is valid until the first read. */
struct head peek_head(const struct load *load, struct input *input);

/* Whether the path is a regular file whose first 8 bytes, as stored on disk, pass the test. */
bool file_starts_as(const char *path, bool (*matches)(struct bytes head));

/* The start of the line after this one in a head's text, or NULL. */
const char *head_next_line(const char *line);
