/* The `key: value` lines around the costs. */
#pragma once

#include "load/callgrind/reader.h"

/* The colon of a `key: value` line, or NULL. */
const char *callgrind_key_end(const char *line);
bool callgrind_read_key(struct reader *reader, const char *line, const char *colon);
/* A body line is about to be read. */
bool callgrind_enter_body(struct reader *reader);
void callgrind_end_part(struct reader *reader);

/* Whether the part's writer ends each part with sums, and these have not come. */
bool callgrind_awaits_sums(const struct reader *reader);
