/* The instructions that Callgrind lists with --dump-instr=yes, and the binaries that hold them. */
#pragma once

#include "load/callgrind/reader.h"

/* Returns the slot of the instruction on the current cost line. */
uint32_t callgrind_instruction_slot(struct reader *reader, struct place place);
