/* The units that can be converted into each other. */
#pragma once

enum dimension { DIMENSION_UNITLESS, DIMENSION_TIME, DIMENSION_BYTES };

struct unit {
    enum dimension dimension;
    double size; /* in nanoseconds or bytes; 1 for a count */
};

/* Any unit that is not a known time or size is treated as a count. The name may be NULL. */
struct unit unit_parse(const char *name);

/* Returns the factor that converts `from` to `to`, or 0 unless both are times or both are sizes.
 * But the factor is 1 if either name is NULL, or if the names are equal apart from case. */
double unit_factor(const char *from, const char *to);
