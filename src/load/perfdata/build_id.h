/* A GNU build id is a hash that the linker stores in a binary, and that identifies one build of it.
 * Here it is an interned string of hexadecimal digits, without the zeros that perf pads it with. */
#pragma once

#include "base/bytes.h"
#include "model/profile.h"

enum { MAX_BUILD_ID_BYTES = 20 };

/* Both return NO_NAME if there is no build id. `id` is the hash as raw bytes. */
name_id build_id_name(struct profile *profile, struct bytes id);
name_id build_id_of_running_kernel(struct profile *profile);

/* Returns the path of the file `name` in perf's build-id cache, ~/.debug. The caller frees it. */
char *build_cache_path(const struct profile *profile, name_id build_id, const char *name);
