#include "load/slices/slice_name.h"

#include "base/array.h"
#include "base/memory.h"
#include "base/scan.h"

#include <string.h>

static bool is_profiler_step(const char *name)
{
    uint64_t step;
    return scan_literal(&name, "ProfilerStep#") && scan_decimal(&name, &step) && !*name;
}

static name_id without_addresses(struct profile *profile, const char *name)
{
    ARRAY(char) kept = {0};
    while (*name) {
        const char *next = name;
        uint64_t address;
        if (scan_literal(&next, " at 0x") && scan_hex(&next, &address) && *next == '>')
            name = next;
        array_push(&kept, *name++);
    }
    name_id id = profile_intern_bytes(profile, kept.items, kept.count);
    array_free(&kept);
    return id;
}

name_id slice_name(struct profile *profile, const char *name)
{
    if (strstr(name, " at 0x"))
        return without_addresses(profile, name);
    return profile_intern(profile, is_profiler_step(name) ? "ProfilerStep*" : name);
}

bool slice_is_collective(const char *name)
{
    static const char *const prefixes[] = {"c10d::",
                                           "_c10d_functional::",
                                           "c10d_functional::",
                                           "record_param_comms",
                                           "nccl:",
                                           "gloo:",
                                           "mpi:",
                                           "ucc:",
                                           "xccl:"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (starts_with(name, prefixes[i]))
            return true;
    return false;
}
