/* Finds the function that each call leads to. That is done after all files are read, because some
 * writers omit the callee's object or file even if it differs from the caller's. */
#pragma once

#include "load/callgrind/reader.h"

/* Returns the node of a function, and creates it if necessary. */
uint32_t callgrind_node(struct callgrind *callgrind, struct function function);

/* Returns the slot of the call's arc, and creates the arc if necessary. */
uint32_t callgrind_call_slot(struct callgrind *callgrind, struct call call);

/* Gives every arc its callee. */
void callgrind_resolve_calls(struct callgrind *callgrind);
