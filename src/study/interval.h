/* The profiles of a study within a range of time. Reading a trace is slow, so studies with the same
 * range and the same hiding share them. */
#pragma once

#include "study/reduction.h"

struct interval_rules {
    const char *range; /* "FROM:TO" in seconds, or NULL for the whole run */
    /* Without a range, when to add a separate trace as the metric "trace time": if the profile has
     * no other values, also if the trace is small, or always. */
    enum { TRACE_IF_ALONE, TRACE_IF_SMALL, TRACE_ALWAYS } trace;
};

bool interval_parse(const char *text, struct time_range *range);
bool interval_is_range(const char *text);
/* A new string that interval_parse reads back. */
char *interval_text(struct time_range range);

struct interval {
    struct interval_rules rules;
    struct time_range range;
    const struct reduction *reduction;
    /* By run, before and after hiding; NULL where the loaded profile will do. */
    profile_list cut, shown;
    text_list warnings;
    const struct progress *progress; /* thread readers use it after the interval is made */
    unsigned users;
};

/* Returns `earlier` if that has the same rules, and otherwise a new interval. `earlier` may be
 * NULL. NULL on failure. */
struct interval *interval_for(const profile_list *loaded, const struct reduction *reduction,
                              struct interval_rules rules, struct interval *earlier,
                              const struct progress *progress, struct error *error);
void interval_release(struct interval *interval);

/* Fails if the profile has no times, and says how to record them. `whose` names the profile. */
bool interval_check_times(const struct profile *profile, const char *whose, struct error *error);
