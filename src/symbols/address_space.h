/* A process's memory mappings, by address. */
#pragma once

#include "base/array.h"

struct mapping {
    uint64_t start, end;
    uint64_t bias;    /* subtract it from an address to get the offset in the module */
    uint32_t file_id; /* the caller's own number for the mapped file */
};

/* The mappings are sorted by address, and none overlaps another. */
typedef ARRAY(struct mapping) mapping_list;

/* The new mapping replaces those parts of older ones that it overlaps. */
void address_space_map(mapping_list *space, struct mapping added);

/* The mapping that holds an address, or NULL. */
const struct mapping *address_space_find(const mapping_list *space, uint64_t address);
