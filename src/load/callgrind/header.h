/* The `key: value` lines around the costs. */
#pragma once

#include "load/callgrind/reader.h"

/* Returns the colon of a `key: value` line, or NULL for any other line. */
const char *callgrind_find_key_colon(const char *line);
bool callgrind_read_key(struct reader *reader, const char *line, const char *colon);
/* Starts or resumes the part's body; call it before each line of the body. It fails if no events
 * are named yet, or if an unknown line has interrupted the body. */
bool callgrind_enter_body(struct reader *reader);
/* Stores the part's last costs, notes whether it is truncated, and starts an empty part. */
void callgrind_end_part(struct reader *reader);

/* Whether the part still lacks a totals: or summary: line that the file's writer always writes. */
bool callgrind_expects_totals(const struct reader *reader);
