/* Which function a call leads to. That is known only at the end: some writers leave out the
 * callee's object or file even where it is not the caller's. */
#pragma once

#include "load/callgrind/reader.h"

/* The node of a function; made if there is none. */
uint32_t callgrind_node(struct callgrind *callgrind, struct function function);

/* The slot of the call's arc. */
uint32_t callgrind_call_slot(struct callgrind *callgrind, struct call call);

/* Gives every arc its callee. */
void callgrind_resolve_calls(struct callgrind *callgrind);
