/* Formats numbers for people and for programs. */
#pragma once

#include "view/view.h"

#define NOISE_WORD "noise" /* marks a change that chance alone may explain */

struct number {
    char text[40];
};

/* Formats about four digits and a scaled unit, such as "412.6 s" or "12.35M", or "?" if the value
 * is unknown. `unit_name` is the unit that `value` is in, or NULL. */
struct number number_short(double value, const char *unit_name);

/* Like number_short, but with fewer digits, for use in a sentence. */
struct number number_with_digits(double value, const char *unit_name, int digits);

/* Formats enough digits to read back as the same value, or "" if the value is unknown. */
struct number number_exact(double value);

/* Formats "96.5%", or "" if the fraction is unknown. */
struct number number_percent(double fraction);
/* Formats "48%", at most "999%", or "" if the fraction is unknown. It rounds up to 100% only where
 * number_percent gives 100.0%. */
struct number number_whole_percent(double fraction);

/* These format a table's cell. Zero is blank, and a change has its sign. An estimate has "~" before
 * its number, but not before its percentage. */
struct number number_of_cell(const struct view *view, const struct row *row, uint32_t column);
struct number percent_of_cell(const struct view *view, const struct row *row, uint32_t column);

/* These are like the two above, but drop digits if the text is wider than `width`. */
struct number number_of_cell_within(const struct view *view, const struct row *row, uint32_t column,
                                    int width);
struct number percent_of_cell_within(const struct view *view, const struct row *row,
                                     uint32_t column, int width);

/* Returns the unit for a column's heading, or NULL if there is none, or if the metric's name or
 * each value already shows it. */
const char *number_heading_unit(const struct metric *metric);
/* Whether the metric is a time or a size, so that each value shows a unit such as ms or GB. */
bool number_has_scaled_unit(const struct metric *metric);
