/* Keeps the summary for the browser's current settings, until those change. */
#pragma once

#include "findings/summary.h"

struct browser;

struct summary_cache {
    bool is_tried;           /* an attempt for `request` has finished, with or without success */
    bool was_interrupted;    /* the last attempt was interrupted by a key */
    struct request request;  /* the request of the last attempt */
    struct summary *summary; /* NULL if that failed */
};

void summary_cache_free(struct summary_cache *summary_cache);

/* Returns NULL unless the summary has been made for the current settings. */
const struct summary *summary_cache_get(const struct browser *browser);
/* Whether the attempt to make the summary for the current settings has failed. */
bool summary_cache_has_failed(const struct browser *browser);
/* Makes the summary if needed. On failure, shows a message and returns NULL. */
const struct summary *summary_cache_make(struct browser *browser);
/* Makes the summary silently, and stops at any key. Returns whether an attempt has just
 * finished, with or without success. */
bool summary_cache_make_while_idle(struct browser *browser);
