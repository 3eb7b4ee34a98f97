/* Detects truncated OTF2 files. libotf2 itself reads past the end of such a file, into stale data
 * in its buffer. */
#pragma once

#include "base/bytes.h"

#include <stdbool.h>
#include <stdint.h>

struct file_end {
    bool is_whole;        /* the file is not truncated, as far as can be told */
    uint64_t max_records; /* how many records can safely be read */
};

/* Checks how a file of events or definitions ends. A file that cannot be mapped, such as one inside
 * a container file, is assumed to be complete. */
struct file_end otf2_file_end(const char *path, uint64_t chunk_size, bool is_event_file);

/* Whether an anchor file (NAME.otf2) holds all the strings that it should. */
bool otf2_anchor_is_whole(struct bytes anchor);
