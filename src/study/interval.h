/* The profiles of a study, cut to a range of time. Reading a trace is slow, so studies with the
 * same range and the same hiding share these profiles. */
#pragma once

#include "study/reduction.h"

struct interval_rules {
    const char *range; /* "FROM:TO" in seconds, or NULL for the whole run */
    /* Some profiles come with a separate trace. Without a range, this decides whether that trace is
     * read and added as the metric "trace time". TRACE_IF_ALONE adds it only if the profile has no
     * other values. TRACE_IF_SMALL also adds it if it is quick to read. */
    enum { TRACE_IF_ALONE, TRACE_IF_SMALL, TRACE_ALWAYS } trace;
};

/* Parses "FROM:TO" in seconds. Either end may be omitted. */
bool interval_parse(const char *text, struct time_range *range);
bool interval_is_range(const char *text);
/* Formats a range as a new string that interval_parse accepts. */
char *interval_text(struct time_range range);

struct interval {
    struct interval_rules rules;
    struct time_range range;
    const struct reduction *reduction;
    /* Both lists are indexed by run. `cut` has the profile with the costs that were read from the
     * trace, and `shown` has the same profile after hiding frames. Both entries are NULL if the
     * run's trace was not read, because there is no range and no "trace time" to add. */
    profile_list cut, shown;
    text_list warnings;
    const struct progress *progress; /* thread readers use it after the interval is made */
    unsigned reference_count;
};

/* Returns a new reference to `earlier` if that has the same rules and reduction, and otherwise a
 * new interval. `earlier` may be NULL. Returns NULL on failure. */
struct interval *interval_acquire(const profile_list *loaded, const struct reduction *reduction,
                                  struct interval_rules rules, struct interval *earlier,
                                  const struct progress *progress, struct error *error);
void interval_release(struct interval *interval);

/* Fails if the profile has no times, with a message that says how to record them. `label` names the
 * profile in that message. */
bool interval_check_times(const struct profile *profile, const char *label, struct error *error);
