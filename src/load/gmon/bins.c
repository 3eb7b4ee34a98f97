#include "load/gmon/bins.h"

#include "load/gmon/build.h"
#include "load/gmon/shares.h"
#include "load/gmon/slot_memo.h"
#include "model/graph/graph.h"
#include "model/instructions.h"
#include "model/profile.h"

struct binner {
    struct gmon_run *run;
    struct profile *profile;
    uint32_t file;
    struct share_sum sum;
    struct slot_memo memo;
};

static uint32_t slot_of_bin(const struct binner *binner, uint32_t node, const struct share *share)
{
    uint64_t start = share->address > share->symbol->start ? share->address : share->symbol->start;
    uint64_t end = share->units ? share->address + share->units * UNIT_BYTES : start;
    struct instruction bin = {start, binner->file, .bin_size = (uint32_t)(end - start)};
    return graph_instruction_slot(binner->profile, node, instructions_add(binner->profile, bin));
}

static void charge_bin(void *state, const struct share *share)
{
    struct binner *binner = state;
    uint32_t node = run_node(binner->run, share->symbol, share->address);
    /* Outside any symbol, there is no known instruction boundary to disassemble from. */
    if (node == NO_ID || !share->symbol)
        return;
    uint32_t *slot = slot_memo_find(&binner->memo, share);
    if (*slot == TOTAL_SLOT)
        *slot = slot_of_bin(binner, node, share);
    share_sum_add(&binner->sum, *slot, share, 1);
}

void run_add_instructions(struct gmon_run *run, struct profile *profile)
{
    const char *path = run->program.executable.path;
    struct code_file file = {
        run->module, profile_name(profile, path ? path : ""),
        .why_not = profile_name(profile,
                                path ? "" : "is known only by a listing; name its executable too")};
    struct binner binner = {
        run, profile, instructions_file(profile, file), {.costs = &run->costs}, slot_memo_for(run)};
    shares_each(run, charge_bin, &binner);
    share_sum_flush(&binner.sum);
    slot_memo_free(&binner.memo);
}
