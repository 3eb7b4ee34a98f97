/* The instructions of --dump-instr, and the binaries that hold them. */
#pragma once

#include "load/callgrind/reader.h"

/* That of the cost line being read. */
uint32_t callgrind_instruction_slot(struct reader *reader, struct place place);
