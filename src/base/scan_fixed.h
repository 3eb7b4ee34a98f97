/* Reads decimal numbers as fixed-point integers. Timestamps need this, since a double holds today's
 * date only to 256 nanoseconds. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* With this limit, the difference of any two fixed-point numbers fits in 64 bits. */
#define MAX_FIXED_POINT (INT64_MAX / 2)

/* Like scan_real, but gives the number times 10^decimals, rounded. It fails if the magnitude of
 * that exceeds MAX_FIXED_POINT. */
bool scan_fixed(const char **at, int decimals, int64_t *value);
