/* Tests ask questions in the words of the command line, and look rows up by their path.
 * They run in the folder of the built fixtures. What these functions return lasts until the end. */
#pragma once

#include "base/array.h"
#include "base/memory.h"

#include <criterion/criterion.h>
#include <math.h>

/* A row of the JSON report. Unknown is NULL, 0 for the line, and NaN for a number. */
struct answer_row {
    const char *path; /* the names from depth 0 down, joined by " > " */
    const char *kind, *name, *module, *file;
    unsigned depth, line;
    bool estimated;
    const double *values; /* the calls, then each metric's inclusive and exclusive */
};

struct answer_metric {
    const char *name, *unit;
    double total;
};

struct answer {
    const char *format;
    unsigned threads;
    const char *warnings, *caveats, *facts; /* each a line; a fact is "section: name: value" */
    ARRAY(struct answer_metric) metrics;
    ARRAY(struct answer_row) rows;
};

/* The arguments are split at blanks outside 'single quotes'. Fails the test if proftree fails. */
const struct answer *ask(const char *format, ...) PRINTF_LIKE(1, 2);
/* What it prints, in the format that --report names. */
const char *printed(const char *format, ...) PRINTF_LIKE(1, 2);
/* The message with which it fails. Fails the test if it does not. */
const char *refusal(const char *format, ...) PRINTF_LIKE(1, 2);

/* Rows of one path are added. They fail the test if there is no such row or metric. */
double inclusive(const struct answer *answer, const char *path, const char *metric);
double exclusive(const struct answer *answer, const char *path, const char *metric);
double calls(const struct answer *answer, const char *path);
double total(const struct answer *answer, const char *metric);

/* The first row of a path, or NULL. */
const struct answer_row *row_at(const struct answer *answer, const char *path);

/* Write a file in the test's own folder, which goes away at the end, and return its path.
 * The name may have folders in it. */
const char *scratch_bytes(const char *name, const void *bytes, size_t size);
const char *scratch_text(const char *name, const char *text);
const char *scratch_folder(void);

void check_near(double got, double wanted, const char *what, const char *file, int line);
void check_contains(const char *text, const char *part, const char *file, int line);

/* Equal to nine digits; NaN equals NaN. */
#define assert_near(got, wanted) check_near(got, wanted, #got, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

/* Instead of the fixtures' folder. */
void set_working_folder(const char *folder);

/* Who is told of the progress of all later questions. */
struct progress;
void set_load_progress(const struct progress *progress);

/* Keeps a block from malloc until the test ends. */
void *keep(void *block);

/* Reads a command line as `ask` does, and opens it. Returns the exit status. */
struct options;
struct session;
struct error;
int open_command_line(const char *line, struct options *options, struct session *session,
                      struct error *error);

/* In a function like printf, its text. */
#define FORMATTED(format)                                                                          \
    __extension__({                                                                                \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        char *text = keep(vformat_text(format, arguments));                                        \
        va_end(arguments);                                                                         \
        text;                                                                                      \
    })
