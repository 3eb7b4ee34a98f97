/* The summary's text apart from the findings, for both the screen and the reports. The strings last
 * as long as the summary's profile. */
#pragma once

#include "base/array.h"
#include "findings/summary.h"

/* Returns "8 workers, 18.9 s". */
const char *summary_run_size(const struct summary *summary);

/* Returns a suffix for summary_run_size, such as "; the baseline took 20.1 s", or "". */
const char *summary_comparison(const struct summary *summary);

/* A part of the account, as it is drawn in a bar. */
struct shown_part {
    const char *name;
    double share;
    uint8_t colour;        /* a terminal colour; see palette.h */
    const char *long_name; /* for a legend */
};

typedef ARRAY(struct shown_part) shown_part_list;

/* Lists the parts of the account, except those that would show as 0.0%. A metric that is not like
 * a time has no parts if it is all "compute". The caller frees the list. */
shown_part_list summary_parts(const struct summary *summary);

/* Lists the known efficiencies, each with its value in `share`, or none if the load balance is
 * unknown. The caller frees the list. */
share_list summary_efficiencies(const struct summary *summary);

/* Returns the efficiencies as one line, or NULL. */
const char *summary_efficiency_line(const struct summary *summary);

/* Returns the sentence to show when there are no findings. */
const char *summary_no_findings_text(const struct summary *summary);

/* Returns one line on what more workers could gain, or NULL. */
const char *summary_forecast(const struct summary *summary);

/* Lists notes on how the run compares, and on the profile's limits. The caller frees the list. */
text_list summary_notes(const struct summary *summary);
