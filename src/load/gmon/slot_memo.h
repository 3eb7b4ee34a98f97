/* The slots that shares of samples went to. The ranks of a run hit the same bins, in the order of
 * their addresses, so this spares nearly all lookups in scattered tables. It may forget. */
#pragma once

#include "load/gmon/run.h"
#include "load/gmon/shares.h"

struct slot_memo {
    struct remembered {
        uint64_t address;
        uint32_t units, slot; /* TOTAL_SLOT while it is unknown */
    } * entries;
    size_t count;
};

struct slot_memo slot_memo_for(const struct gmon_run *run);
void slot_memo_free(struct slot_memo *memo);

/* Where the share's slot is kept, to be set if it is TOTAL_SLOT. */
uint32_t *slot_memo_find(struct slot_memo *memo, const struct share *share);
