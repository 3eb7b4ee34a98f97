/* What the formats that are read line by line have in common. */
#pragma once

#include "base/directory.h"
#include "load/loader.h"

/* A text input that may be cut short or contain stray lines, both of which cause only a warning. */
struct text {
    struct load *load;
    struct input *input;
    uint64_t skipped_count, first_skipped_line;
    bool is_truncated; /* a loader sets this if the content shows that the file is cut short */
};

struct text text_open(struct load *load, struct input *input);

/* Like load_line, but drops the incomplete last line of a truncated gzip file. */
char *text_line(struct text *text, size_t *size);

/* Counts a line that could not be parsed, for the warning that text_close gives. */
void text_skip(struct text *text, uint64_t line);

/* Closes the input, and warns of truncation and skipped lines. `expected` says what a line should
 * have been, such as "a stack". Returns false if reading has failed. */
bool text_close(struct text *text, const char *expected);

/* The lines of a file's start, each ending in a NUL, for a probe that parses them. */
struct head_lines {
    char *copy, *next;
};

struct head_lines head_lines_open(const struct head *head);
/* NULL at the end. `size` may be NULL. */
char *head_lines_next(struct head_lines *lines, size_t *size);
void head_lines_close(struct head_lines *lines);

/* Like directory_list_matching, but also matches the pattern plus ".gz", and skips directories,
 * pipes and devices. Broken links are kept, so that they get reported. Returns how many files it
 * appended. */
size_t list_files_matching(path_list *files, const struct directory *directory,
                           const char *pattern);
/* Like list_files_matching, but keeps only files whose head passes the test. This is for patterns
 * like *.json that other files match too. The head's `options` is NULL. */
void list_files_starting_as(path_list *files, const struct directory *directory,
                            const char *pattern, bool (*matches)(const struct head *head));
