/* Telling folded stacks from other text. The format has no signature, and many lines of logs and
 * tables end in a number too. */
#pragma once

#include "load/loader.h"

bool is_comment_or_blank(const char *line);

/* Splits the last word off a text if it is a weight, leaving the size of what stands before. */
bool split_weight(const char *text, size_t *size, double *weight);

/* Whether it has several frames. */
bool is_path(const char *stack, size_t size);

/* Whether what stands before a weight may as well be a sentence, such as "Starting job". */
bool may_be_prose(const char *stack, size_t size);

bool starts_as_folded(const struct head *head);
