/* The loops of a disassembly, as brackets from the jump that closes each up to its target. */
#pragma once

#include "machine/objdump.h"

enum { LOOP_LEVELS = 3 };
/* The piece of a loop's bracket that is drawn beside an operation. */
enum loop_mark { LOOP_NONE, LOOP_TOP, LOOP_SIDE, LOOP_BOTTOM };

/* The marks of one operation, innermost loop first. Loops further out than LOOP_LEVELS get none. */
struct loop_marks {
    uint8_t levels[LOOP_LEVELS]; /* each is an enum loop_mark */
};

/* Returns a new array with the marks of each operation. */
struct loop_marks *loops_find(const struct disassembly *disassembly);
