/* The units that can be converted into each other. */
#pragma once

enum dimension { DIMENSION_COUNT, DIMENSION_TIME, DIMENSION_BYTES };

struct unit {
    enum dimension dimension;
    double size; /* in nanoseconds or bytes; 1 for a count */
};

/* Whatever is not known to be a time or a size is a count. The spelling may be NULL. */
struct unit unit_parse(const char *spelling);

/* What a value in one unit is multiplied by to give the other; 0 if they measure different things.
 * A unit that is not stated is taken to be the other one. */
double unit_factor(const char *from, const char *to);
