/* Feeds the file to the document, on several threads if that helps.
 *
 * The file is cut into pieces, each ending before a "<". Once the call tree has begun, other
 * threads parse pieces ahead. A piece's events are used only if the document's own parser would
 * have produced the same events. Otherwise that parser reads the piece again, so it reports every
 * error. The result never depends on the number of threads. */
#pragma once

#include "load/hpcxml/document.h"

/* Reads up to the last byte or the first error. */
bool reader_feed(struct document *document);
