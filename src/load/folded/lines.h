/* Distinguishes folded stacks from other text. The format has no signature, and many lines of logs
 * and tables end in a number too. */
#pragma once

#include "load/loader.h"

bool is_comment_or_blank(const char *line);

/* If the text ends in a weight, reads it and reduces `size` to the text before it. */
bool split_weight(const char *text, size_t *size, double *weight);

/* A semicolon separates frames only if a name follows it directly, unlike one in a sentence. */
bool has_several_frames(const char *stack, size_t size);

/* Whether the text before a weight could be a sentence, such as "Starting job". */
bool may_be_log_message(const char *stack, size_t size);

bool starts_as_folded(const struct head *head);
