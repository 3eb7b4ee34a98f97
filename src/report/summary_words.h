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

/* The activities before those that would show as 0.0%. */
size_t summary_count_visible(const struct summary *summary);

/* What to say in place of findings. */
const char *summary_without_findings(const struct summary *summary);
