/* Finds the thread that a part of a file belongs to. Each file is a rank, except that the dumps and
 * threads of one process form one rank. */
#pragma once

#include "load/callgrind/reader.h"

/* Returns the thread of the current part, and creates it if necessary. */
uint32_t callgrind_part_thread(struct reader *reader);
