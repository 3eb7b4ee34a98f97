/* Whose costs a part holds. Files are ranks, unless they are dumps or threads of one process. */
#pragma once

#include "load/callgrind/reader.h"

/* The thread of the part being read; made if there is none. */
uint32_t callgrind_thread_of_part(struct reader *reader);
