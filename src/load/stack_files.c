#include "load/stack_files.h"

#include "base/array.h"
#include "base/index.h"
#include "base/memory.h"
#include "load/rank_files.h"
#include "model/profile.h"

#include <stdlib.h>
#include <string.h>

/* The size of the folder that all inputs lie under. They are sorted, so two of them tell. */
static size_t shared_folder_size(const struct load *load)
{
    const char *first = load->inputs->name;
    const char *last = load->inputs[load->input_count - 1].name;
    size_t size = 0;
    for (size_t at = 0; first[at] && first[at] == last[at]; at++)
        if (first[at] == '/')
            size = at + 1;
    return size;
}

struct thread stack_file_thread(const struct load *load, size_t input)
{
    struct thread thread = thread_unknown();
    if (load->input_count > 1) {
        const char *name = load->inputs[input].name;
        size_t folder = shared_folder_size(load);
        thread.file = strncmp(name, load->inputs->name, folder) == 0 ? name + folder : name;
        thread.rank = (int64_t)input;
    }
    return thread;
}

struct presence {
    uint32_t rank;
    name_id program;
    double cost;
};

struct census {
    ARRAY(struct presence) all;
    struct index index;
    struct presence *costliest; /* by rank */
};

static void count(struct census *census, struct presence seen)
{
    struct presence key = {seen.rank, seen.program, 0};
    uint32_t at = index_intern(&census->index, &census->all, &key, cost);
    struct presence *sum = &census->all.items[at];
    sum->cost += seen.cost;
    if (sum->cost > census->costliest[seen.rank].cost)
        census->costliest[seen.rank] = *sum;
}

static bool is_present(struct census *census, uint32_t rank, name_id program)
{
    struct presence key = {rank, program, 0};
    return index_lookup(&census->index, census->all.items, sizeof key, &key,
                        offsetof(struct presence, cost), NO_ID) != NO_ID;
}

void stack_files_compare(const struct load *load, const struct merger *merger,
                         const name_id *programs)
{
    struct profile *profile = load->profile;
    if (load->input_count < 2)
        return;
    struct census census = {.costliest = allocate(load->input_count, sizeof(struct presence))};
    array_each (entry, &merger->charged.entries)
        count(&census, (struct presence){(uint32_t)profile_thread(profile, entry->thread).rank,
                                         programs[entry->slot], entry->value});

    struct presence first = {0};
    for (uint32_t rank = 0; rank < load->input_count; rank++) {
        name_id program = census.costliest[rank].program;
        if (!first.program)
            first = census.costliest[rank];
        if (!program || is_present(&census, first.rank, program) ||
            is_present(&census, rank, first.program))
            continue;
        struct sole_program sole = {profile_text(profile, first.program),
                                    load->inputs[first.rank].name, false};
        sole_program_check(&sole, profile, load->inputs[rank].name, profile_text(profile, program));
        break;
    }
    free(census.costliest);
    array_free(&census.all);
    index_free(&census.index);
}
