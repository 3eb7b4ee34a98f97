#include "load/gmon/slot_memo.h"

#include "base/memory.h"

#include <stdlib.h>

enum { MAX_ENTRIES = 1 << 18, USUAL_BIN_BYTES = 4 };

struct slot_memo slot_memo_for(const struct gmon_run *run)
{
    /* A single file has each bin only once, so a cache would not help. */
    size_t count = run->files.count > 1 ? MAX_ENTRIES : 1;
    return (struct slot_memo){allocate(count, sizeof(struct memo_entry)), count};
}

void slot_memo_free(struct slot_memo *memo)
{
    free(memo->entries);
}

static struct memo_entry *entry_for(const struct slot_memo *memo, uint64_t address)
{
    return &memo->entries[address / USUAL_BIN_BYTES & (memo->count - 1)];
}

uint32_t *slot_memo_find(struct slot_memo *memo, const struct share *share)
{
    __builtin_prefetch(entry_for(memo, share->prefetch_address));
    struct memo_entry *entry = entry_for(memo, share->address);
    if (entry->address != share->address || entry->units != share->units ||
        share->units >= UINT32_MAX)
        *entry = (struct memo_entry){
            share->address, share->units < UINT32_MAX ? (uint32_t)share->units : UINT32_MAX,
            TOTAL_SLOT};
    return &entry->slot;
}
