/* Caches the slot of the source line that gets each share (a histogram bin's part in one symbol).
 * Ranks hit the same bins, so this saves most lookups. A colliding address overwrites an entry. */
#pragma once

#include "load/gmon/run.h"
#include "load/gmon/shares.h"

struct slot_memo {
    struct memo_entry {
        uint64_t address;
        uint32_t units, slot; /* the slot is TOTAL_SLOT while it is unknown */
    } * entries;
    size_t count;
};

struct slot_memo slot_memo_for(const struct gmon_run *run);
void slot_memo_free(struct slot_memo *memo);

/* Returns where the share's slot is cached. If the entry holds TOTAL_SLOT, the slot is not known
 * yet, and the caller may store the slot there. */
uint32_t *slot_memo_find(struct slot_memo *memo, const struct share *share);
