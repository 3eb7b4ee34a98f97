/* TAU copies the environment, paths and names into its XML unchecked, and leaves NULs between
 * blocks. This cleans the text so that the parser accepts it. */
#pragma once

#include "base/input.h"
#include "load/xml.h"

/* Feeds the input from its first block to its end. */
bool tau_feed_blocks(struct xml *xml, struct input *input);
