/* Lists the slots that hold exclusive costs, down to single instructions, for either shape. */
#pragma once

#include "base/array.h"
#include "model/profile.h"

/* Each frame or node has an entry, which is followed by one entry for each of its instructions. */
struct own_entry {
    uint32_t slot, procedure;
    uint32_t instruction; /* NO_ID in the entry of a frame or node */
    uint32_t host;        /* the procedure that the code is inlined into, or else `procedure` */
};

typedef ARRAY(struct own_entry) own_entry_list;

/* The caller frees the list. */
own_entry_list own_entries_list(const struct profile *profile);
