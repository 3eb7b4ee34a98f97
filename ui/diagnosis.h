/* The summary of what the browser looks at, kept until that changes. */
#pragma once

#include "findings/summary.h"

struct browser;

struct diagnosis {
    bool is_tried;
    bool gave_way;           /* to a key, the last time */
    struct request request;  /* that it was tried for */
    struct summary *summary; /* NULL if that failed */
};

void diagnosis_free(struct diagnosis *diagnosis);

/* NULL unless it has been made for the settings as they are. */
const struct summary *diagnosis_at_hand(const struct browser *browser);
bool diagnosis_has_failed(const struct browser *browser);
/* Makes it if need be. NULL, with a message, on failure. */
const struct summary *diagnosis_make(struct browser *browser);
/* Makes it quietly, and gives way to any key. Returns whether there is something new to draw. */
bool diagnosis_make_while_idle(struct browser *browser);
