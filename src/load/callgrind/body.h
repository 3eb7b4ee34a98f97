/* Reads the cost lines, and the `key=value` lines that say which function they belong to. */
#pragma once

#include "load/callgrind/reader.h"

bool callgrind_is_cost_line(const char *line);
bool callgrind_read_costs(struct reader *reader, const char *line);
/* Whether the line is `key=value`, with a key that the format defines. */
bool callgrind_is_setting(const char *line);
bool callgrind_read_setting(struct reader *reader, const char *line);
/* Stores the current function's exclusive costs, before another function or part begins. */
void callgrind_leave_function(struct reader *reader);
/* Reads one cost, and skips the blanks after it. */
bool callgrind_scan_cost(const char **at, double *cost);
