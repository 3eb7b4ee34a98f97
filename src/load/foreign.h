/* Well-known profiles that proftree does not read. */
#pragma once

#include "load/loader.h"

/* What the file is, and what to do with it; NULL if it is none of them. Ask this before the
 * loaders, since some look like a format that is read. */
const char *explain_foreign_profile(const struct head *head);
