/* TAU copies the environment, paths and names into its XML unchecked, and leaves NULs between
 * blocks (<profile_xml> elements). This cleans the text for the parser. */
#pragma once

#include "base/input.h"
#include "load/xml.h"

/* Passes the cleaned input to the parser, from the first block to the end. */
bool tau_feed_blocks(struct xml *xml, struct input *input);
