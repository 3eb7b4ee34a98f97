/* A fuzzer's input is a folder of files in one run of bytes: each file follows a newline and the
 * line "==> NAME <==". So files that refer to each other are changed together, names and all. */
#pragma once

#include "base/bytes.h"

/* Writes the files into a new folder under TMPDIR, but for those whose name could lead out of it.
 */
char *bundle_unpack(struct bytes bundle);

/* Removes the folder and frees its name. */
void bundle_remove(char *folder);
