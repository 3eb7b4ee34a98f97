/* Numbers for people to read, and for programs. */
#pragma once

#include "view/view.h"

#define NOISE_WORD "noise"

struct number {
    char text[40];
};

/* Four digits and a scaled unit: "412.6 s", "12.35M". Unknown is "?".
 * The unit's spelling may be NULL. */
struct number number_short(double value, const char *spelling);

/* With fewer digits than four, for a sentence. */
struct number number_with_digits(double value, const char *spelling, int digits);

/* The fewest digits that read back as the same value. Unknown is "". */
struct number number_exact(double value);

/* "96.5%"; unknown is "". */
struct number number_percent(double fraction);
/* "48%", and 100% only where number_percent says 100.0%. */
struct number number_whole_percent(double fraction);

/* As in a table: zero is blank, an estimate has "~" and a change has its sign. */
struct number number_of_cell(const struct view *view, const struct row *row, uint32_t column);
struct number percent_of_cell(const struct view *view, const struct row *row, uint32_t column);

/* The same with fewer digits where that keeps a long value from touching its neighbour. */
struct number number_of_cell_within(const struct view *view, const struct row *row, uint32_t column,
                                    int width);
struct number percent_of_cell_within(const struct view *view, const struct row *row,
                                     uint32_t column, int width);

/* The unit to name in a column's heading: NULL if there is none, or if each value carries it. */
const char *number_unit_to_name(const struct metric *metric);
bool number_has_scaled_unit(const struct metric *metric);
