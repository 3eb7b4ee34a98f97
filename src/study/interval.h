/* The profiles of a study within a range of time. Reading a trace is dear, so studies with the same
 * range and the same hiding share them. */
#pragma once

#include "study/reduction.h"

struct interval_rules {
    const char *range; /* "FROM:TO" in seconds, or NULL for the whole run */
    /* Without a range: when a trace that is a metric of its own is read for that metric. */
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
    profile_list cut, shown; /* by run, before and after hiding; NULL where the times add nothing */
    text_list warnings;
    const struct progress *progress; /* for the threads, which are read later */
    unsigned users;
};

/* The earlier one, which may be NULL, if it fits. NULL on failure. */
struct interval *interval_for(const profile_list *loaded, const struct reduction *reduction,
                              struct interval_rules rules, struct interval *earlier,
                              const struct progress *progress, struct error *error);
void interval_release(struct interval *interval);

/* Fails with a word on how to record them. `whose` names the profile. */
bool interval_check_times(const struct profile *profile, const char *whose, struct error *error);
