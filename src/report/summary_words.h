/* What the summary's screen and its text have in common. */
#pragma once

#include "findings/summary.h"
#include "present/number.h"

enum { EFFICIENCIES = 3 };

struct efficiency {
    const char *key, *name; /* for programs, and for people */
    double value;           /* NaN without several workers */
};

struct efficiency summary_efficiency(const struct summary *summary, size_t position);

/* "48%", or "" for a finding without a share. */
struct number summary_share(const struct finding *finding);

/* What to say in place of findings. */
const char *summary_without_findings(const struct summary *summary);
