/* Well-known profiles that proftree does not read. */
#pragma once

#include "load/loader.h"

/* Returns a message that says what the file is and how to convert it, or NULL if it is not a known
 * one. Call this before trying the loaders, since some of these files resemble a format that they
 * read. */
const char *explain_foreign_profile(const struct head *head);
