/* Every format that proftree reads. */
#pragma once

#include "load/loader.h"

/* The loaders, in the order in which they are tried. */
extern const struct loader *const loaders[];
extern const size_t loader_count;

/* Returns a message for a file that no loader recognises: what it is, and what to do about it. */
const char *explain_unknown_format(const struct head *head);

/* Returns the index of the first loader that recognises the file, or loader_count. */
size_t find_loader_index(const struct head *head);
