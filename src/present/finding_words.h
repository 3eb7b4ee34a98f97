/* Describes a finding in plain words, for the screen and for all reports. */
#pragma once

#include "findings/summary.h"

struct kind_words {
    const char *name, *title; /* the identifier for scripts, and the heading for people */
};

extern const struct kind_words finding_kinds[FINDING_KIND_COUNT];

/* The strings last as long as the summary's profile. Unknown text is NULL. */
struct finding_words {
    const char *headline;
    const char *text;                 /* the evidence, in sentences that stand on their own */
    const char *advice;               /* one sentence */
    const char *saving;               /* "saves up to 9.0 s" */
    const char *name, *file, *worker; /* the finding's procedure, source file and thread */
    uint32_t line;
};

struct finding_words finding_words(const struct summary *summary, const struct finding *finding);
