/* Inspects x86-64 machine code to help unwind a frame whose frame pointer is not known. */
#pragma once

#include "symbols/binary.h"

/* The bytes that a prologue reserves for local variables, or 0 if none are found. `function` is the
 * address at which the prologue starts. */
uint64_t x86_reserved_bytes(const struct binary *binary, uint64_t function);

enum call_kind {
    CALL_NONE,
    CALL_INDIRECT, /* through a pointer or a PLT entry, so it may lead anywhere */
    CALL_DIRECT,
};

/* Returns the kind of call instruction, if any, that ends just before a return address. Sets
 * `target` for a direct call. */
enum call_kind x86_call_before(const struct binary *binary, uint64_t return_address,
                               uint64_t *target);
