#include "load/stack_files.h"

#include "base/array.h"
#include "base/index.h"
#include "base/memory.h"
#include "load/rank_files.h"
#include "model/profile.h"

#include <stdlib.h>

struct presence {
    uint32_t rank;
    name_id program;
    double cost;
    const char *file;
};

struct census {
    ARRAY(struct presence) all;
    struct index index;
    ARRAY(struct presence) costliest; /* by rank */
};

static void count(struct census *census, struct presence seen)
{
    struct presence key = {seen.rank, seen.program, 0, seen.file};
    uint32_t at = index_intern(&census->index, &census->all, &key, cost);
    struct presence *sum = &census->all.items[at];
    sum->cost += seen.cost;
    array_extend(&census->costliest, (size_t)seen.rank + 1);
    if (sum->cost > census->costliest.items[seen.rank].cost)
        census->costliest.items[seen.rank] = *sum;
}

static bool is_present(struct census *census, uint32_t rank, name_id program)
{
    struct presence key = {.rank = rank, .program = program};
    return index_lookup(&census->index, census->all.items, sizeof key, &key,
                        offsetof(struct presence, cost), NO_ID) != NO_ID;
}

void stack_files_compare(const struct load *load, const struct merger *merger,
                         const name_id *programs)
{
    struct profile *profile = load->profile;
    if (load->input_count < 2)
        return;
    struct census census = {0};
    array_each (entry, &merger->charged.entries) {
        struct thread thread = profile_thread(profile, entry->thread);
        count(&census, (struct presence){(uint32_t)thread.rank, programs[entry->slot], entry->value,
                                         thread.file});
    }

    struct presence first = {0};
    array_each (rank, &census.costliest) {
        if (!first.program)
            first = *rank;
        if (!rank->program || is_present(&census, first.rank, rank->program) ||
            is_present(&census, rank->rank, first.program))
            continue;
        struct sole_program sole = {profile_text(profile, first.program), first.file, false};
        sole_program_check(&sole, profile, rank->file, profile_text(profile, rank->program));
        break;
    }
    array_free(&census.costliest);
    array_free(&census.all);
    index_free(&census.index);
}
