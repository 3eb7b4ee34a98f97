/* Distinguishes folded stacks from other text. The format has no signature, and many lines of logs
 * and tables end in a number too. */
#pragma once

#include "load/loader.h"

bool is_comment_or_blank(const char *line);

/* If the text ends in a blank and a weight, reads the weight, reduces `size` to the text before it
 * and returns true. */
bool split_weight(const char *text, size_t *size, double *weight);

/* Whether a name directly follows the first semicolon. In a sentence, a blank would follow it. */
bool has_several_frames(const char *stack, size_t size);

/* Whether the text before a weight could be a sentence, such as "Starting job". */
bool may_be_log_message(const char *stack, size_t size);

/* The loader's probe: whether the file's first lines look like folded stacks. */
bool starts_as_folded(const struct head *head);
