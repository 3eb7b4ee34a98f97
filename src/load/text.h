/* What the formats that are read line by line have in common. */
#pragma once

#include "load/loader.h"

/* A text that keeps its meaning when it is cut short, or has foreign lines in it. */
struct text {
    struct load *load;
    struct input *input;
    uint64_t skipped, first_skipped;
    bool cut; /* the reader may set it too */
};

struct text text_open(struct load *load, struct input *input);

/* Like load_line. A line that a cut in the gzip data has torn is left out. */
char *text_line(struct text *text, size_t *size);

void text_skip(struct text *text, uint64_t line);

/* Closes the input, and warns of a cut and of the skipped lines, which are not `expected`.
 * False if reading has failed. */
bool text_close(struct text *text, const char *expected);

/* The lines of a file's start, each ending in a NUL, for a probe that parses them. */
struct head_lines {
    char *copy, *next;
};

struct head_lines head_lines_open(const struct head *head);
/* NULL at the end. `size` may be NULL. */
char *head_lines_next(struct head_lines *lines, size_t *size);
void head_lines_close(struct head_lines *lines);

/* path_list_matching, with or without ".gz", and without folders, pipes and devices. A broken link
 * stays, to be reported. */
size_t list_files_matching(path_list *files, const char *directory, const char *pattern);
/* Those of them whose head fits, for names that other files have too. The head has no options. */
void list_files_starting_as(path_list *files, const char *directory, const char *pattern,
                            bool (*fits)(const struct head *head));
