#include "load/perf/binaries.h"

#include "base/memory.h"
#include "model/profile.h"
#include "symbols/symbol_cache.h"

char *binaries_locate(const struct binaries *binaries, const char *recorded)
{
    const char *root = binaries->load->options->root;
    return format_text("%s%s", root ? root : "", recorded);
}

struct binary *binaries_open(struct binaries *binaries, const char *path, const char *debug_path)
{
    struct profile *profile = binaries->load->profile;
    name_id key = path ? profile_intern(profile, path) : NO_NAME;
    uint32_t at = map_get(&binaries->by_path, key);
    if (at != NO_ID)
        return binaries->all.items[at];
    map_put(&binaries->by_path, key, (uint32_t)binaries->all.count);
    struct binary *binary = symbol_cache_binary(binaries->load->cache, path, debug_path);
    if (binary)
        binary_set_root(binary, binaries->load->options->root);
    array_push(&binaries->all, binary);
    return binary;
}

void binaries_warn(const struct binaries *binaries)
{
    array_each (binary, &binaries->all)
        if (*binary && binary_debug_problem(*binary))
            profile_warn(binaries->load->profile, "%s: %s", binary_path(*binary),
                         binary_debug_problem(*binary));
}

void binaries_close(struct binaries *binaries)
{
    array_free(&binaries->all);
    map_free(&binaries->by_path);
}

struct place binaries_place(const struct load *load, struct source_place place)
{
    const char *file = symbol_cache_file_name(load->cache, place.file);
    return (struct place){profile_intern(load->profile, file), place.line};
}
