/* What a process has mapped where. */
#pragma once

#include "base/array.h"

struct mapping {
    uint64_t start, end;
    uint64_t bias;   /* an address less this is its offset in the module */
    uint32_t origin; /* the owner's number for what is mapped */
};

/* Ascending, and none overlaps another. */
typedef ARRAY(struct mapping) mapping_list;

/* It replaces what it overlaps, of which the two ends may remain. */
void address_space_map(mapping_list *space, struct mapping added);

/* The mapping that holds an address, or NULL. */
const struct mapping *address_space_find(const mapping_list *space, uint64_t address);
