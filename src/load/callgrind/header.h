/* The `key: value` lines around the costs. */
#pragma once

#include "load/callgrind/reader.h"

/* Returns the colon of a `key: value` line, or NULL for any other line. */
const char *callgrind_find_key_colon(const char *line);
bool callgrind_read_key(struct reader *reader, const char *line, const char *colon);
/* Call this before reading each line of the body. */
bool callgrind_enter_body(struct reader *reader);
void callgrind_end_part(struct reader *reader);

/* Whether the writer ends each part with a totals: or summary: line, and that line has not been
 * read yet. */
bool callgrind_expects_totals(const struct reader *reader);
