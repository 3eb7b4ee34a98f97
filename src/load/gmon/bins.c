#include "load/gmon/bins.h"

#include "load/gmon/build.h"
#include "load/gmon/shares.h"
#include "load/gmon/slot_memo.h"
#include "model/graph/graph.h"
#include "model/instructions.h"
#include "model/profile.h"

struct bin_adder {
    struct gmon_run *run;
    struct profile *profile;
    uint32_t file; /* the executable, as returned by instructions_intern_file */
    struct share_sum sum;
    struct slot_memo memo;
};

static uint32_t add_bin_slot(const struct bin_adder *adder, uint32_t node,
                             const struct share *share)
{
    uint64_t start = share->address > share->symbol->start ? share->address : share->symbol->start;
    uint64_t end = share->units ? share->address + share->units * UNIT_BYTES : start;
    struct instruction bin = {start, adder->file, .bin_size = (uint32_t)(end - start)};
    return graph_instruction_slot(adder->profile, node, instructions_intern(adder->profile, bin));
}

static void charge_bin(void *state, const struct share *share)
{
    struct bin_adder *adder = state;
    uint32_t node = run_node(adder->run, share->symbol, share->address);
    /* Outside any symbol, there is no known instruction boundary to disassemble from. */
    if (node == NO_ID || !share->symbol)
        return;
    uint32_t *slot = slot_memo_find(&adder->memo, share);
    if (*slot == TOTAL_SLOT)
        *slot = add_bin_slot(adder, node, share);
    share_sum_add(&adder->sum, *slot, share, 1);
}

void run_add_instructions(struct gmon_run *run, struct profile *profile)
{
    const char *path = run->program.executable.path;
    struct code_file file = {
        run->module, profile_intern(profile, path ? path : ""),
        .why_no_path = profile_intern(
            profile, path ? "" : "is known only by a listing; name its executable too")};
    struct bin_adder adder = {run,
                              profile,
                              instructions_intern_file(profile, file),
                              {.costs = &run->costs},
                              slot_memo_for(run)};
    shares_each(run, charge_bin, &adder);
    share_sum_flush(&adder.sum);
    slot_memo_free(&adder.memo);
}
