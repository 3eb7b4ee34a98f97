/* TAU copies the environment, paths and names into its XML byte for byte, and leaves NULs between
 * the blocks. This makes of it what a parser accepts. */
#pragma once

#include "base/input.h"
#include "load/xml.h"

/* Feeds the input from its first block to its end. */
bool tau_feed_blocks(struct xml *xml, struct input *input);
