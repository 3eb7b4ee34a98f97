#include "load/stack_files.h"

#include "base/array.h"
#include "base/index.h"
#include "base/memory.h"
#include "load/rank_files.h"
#include "model/profile.h"

#include <stdlib.h>

struct program_cost {
    uint32_t rank;
    name_id program;
    double cost;
    const char *file;
};

struct program_costs {
    ARRAY(struct program_cost) all;
    struct index index;
    ARRAY(struct program_cost) costliest; /* by rank */
};

static void add_program_cost(struct program_costs *program_costs, struct program_cost sample)
{
    struct program_cost key = {sample.rank, sample.program, 0, sample.file};
    uint32_t at = index_intern(&program_costs->index, &program_costs->all, &key, cost);
    struct program_cost *sum = &program_costs->all.items[at];
    sum->cost += sample.cost;
    array_extend(&program_costs->costliest, (size_t)sample.rank + 1);
    if (sum->cost > program_costs->costliest.items[sample.rank].cost)
        program_costs->costliest.items[sample.rank] = *sum;
}

static bool rank_has_program(struct program_costs *program_costs, uint32_t rank, name_id program)
{
    struct program_cost key = {.rank = rank, .program = program};
    return index_lookup(&program_costs->index, program_costs->all.items, sizeof key, &key,
                        offsetof(struct program_cost, cost), NO_ID) != NO_ID;
}

void stack_files_check_programs(const struct load *load, const struct merger *merger,
                                const name_id *programs)
{
    struct profile *profile = load->profile;
    if (load->input_count < 2)
        return;
    struct program_costs program_costs = {0};
    array_each (entry, &merger->exclusive_costs.entries) {
        struct thread thread = profile_thread(profile, entry->thread);
        add_program_cost(&program_costs,
                         (struct program_cost){(uint32_t)thread.rank, programs[entry->slot],
                                               entry->value, thread.file});
    }

    struct program_cost first = {0};
    array_each (costliest, &program_costs.costliest) {
        if (!first.program)
            first = *costliest;
        if (!costliest->program ||
            rank_has_program(&program_costs, first.rank, costliest->program) ||
            rank_has_program(&program_costs, costliest->rank, first.program))
            continue;
        struct first_program expected = {profile_text(profile, first.program), first.file, false};
        warn_if_other_program(&expected, profile, costliest->file,
                              profile_text(profile, costliest->program));
        break;
    }
    array_free(&program_costs.costliest);
    array_free(&program_costs.all);
    index_free(&program_costs.index);
}
