/* Where a trace's file really ends. libotf2 reads on past a cut, into whatever its buffer held. */
#pragma once

#include "base/bytes.h"

#include <stdbool.h>
#include <stdint.h>

struct file_end {
    bool is_whole;
    uint64_t most_records; /* the number that can safely be read */
};

/* A file that cannot be looked at, as in a container, is taken as whole. */
struct file_end otf2_file_end(const char *path, uint64_t chunk_size, bool has_events);

/* Whether an anchor file holds all the texts that it announces. */
bool otf2_anchor_is_whole(struct bytes anchor);
