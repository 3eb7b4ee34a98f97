/* Well-known profiles that proftree does not read. */
#pragma once

#include "load/loader.h"

/* Returns a message that says what the file is and what to do with it, or NULL if the file is none
 * of these. A match takes priority over the loaders' probes, since some of these files resemble a
 * format that proftree reads. */
const char *explain_foreign_profile(const struct head *head);
