/* What the summary's screen and its text have in common, beside the findings. Strings last as long
 * as the summary's profile. */
#pragma once

#include "base/array.h"
#include "findings/summary.h"

/* "8 workers, 18.9 s". */
const char *summary_extent(const struct summary *summary);

/* What to add to that on the screen: "; the baseline took 20.1 s", or "". */
const char *summary_against(const struct summary *summary);

struct shown_part {
    const char *name;
    double share;
    uint8_t colour; /* of palette.h */
};

typedef ARRAY(struct shown_part) shown_part_list;

/* The parts of the account for people: without those that would show as 0.0%. The caller frees the
 * list. */
shown_part_list summary_parts(const struct summary *summary);

/* Those that are known, for people. The caller frees the list. */
share_list summary_efficiencies(const struct summary *summary);

/* The same as one line, or NULL. */
const char *summary_efficiency_line(const struct summary *summary);

/* What to say in place of findings. */
const char *summary_without_findings(const struct summary *summary);

/* One line on what more workers could bring, or NULL. */
const char *summary_forecast(const struct summary *summary);

/* How the run compares as a whole, and what this profile cannot know. The caller frees the list. */
text_list summary_notes(const struct summary *summary);
