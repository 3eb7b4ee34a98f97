/* Feeds the file to the document, with as many threads as may help.
 *
 * The file is cut into pieces before a "<". Once the tree has begun, other threads parse the pieces
 * ahead. Their events are used only where they must equal the document's own parser's; any other
 * piece, and so every error, is parsed again by that one. The result never depends on the threads.
 */
#pragma once

#include "load/hpcxml/document.h"

/* Up to the last byte, or the first error. */
bool reader_feed(struct document *document);
