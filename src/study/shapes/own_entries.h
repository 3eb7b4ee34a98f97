/* Where a profile of either shape keeps own costs, down to the instruction. */
#pragma once

#include "base/array.h"
#include "model/profile.h"

/* The own cost of a frame or node; or, in the entries that follow that, of its instructions. */
struct own_entry {
    uint32_t slot, procedure;
    uint32_t instruction; /* or NO_ID */
    uint32_t host;        /* the procedure that it is inlined into, or else its own */
};

typedef ARRAY(struct own_entry) own_entry_list;

/* For the caller to free. */
own_entry_list own_entries_of(const struct profile *profile);
