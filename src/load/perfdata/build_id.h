/* The id by which the linker marks one build. It is kept as a name, in hexadecimal and without
 * perf's padding. */
#pragma once

#include "base/bytes.h"
#include "model/profile.h"

enum { LONGEST_BUILD_ID = 20 };

/* Both give NO_NAME if there is none. */
name_id build_id_name(struct profile *profile, struct bytes id);
name_id build_id_of_running_kernel(struct profile *profile);

/* A file in perf's cache for that build, for the caller to free. */
char *build_cache_path(const struct profile *profile, name_id build_id, const char *name);
