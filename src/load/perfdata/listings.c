#include "load/perfdata/listings.h"

#include "base/bytes.h"
#include "base/cursor.h"
#include "base/input.h"
#include "base/names.h"
#include "base/path.h"
#include "base/scan.h"
#include "load/perf/binaries.h"
#include "load/perf/perf_call.h"
#include "load/perfdata/build_id.h"
#include "load/perfdata/recording.h"
#include "model/profile.h"
#include "symbols/entries.h"
#include "symbols/listing.h"
#include "symbols/symbol_cache.h"

#include <stdlib.h>
#include <string.h>

static struct profile *profile_of(const struct listings *listings)
{
    return listings->modules->binaries.load->profile;
}

/* If several kernel symbols have the same address, uses the name that is listed last, as perf does.
 * (perf prefers a symbol with a size, and takes sizes from the distance to the next symbol, so only
 * the last alias has one.) */
static void prefer_last_aliases(struct symbols *symbols)
{
    for (name_id name = 1; name < symbols->addresses.count; name++) {
        size_t after = symbols_first_after(symbols, symbols->addresses.items[name]);
        if (after && symbols->code.items[after - 1].start == symbols->addresses.items[name])
            symbols->code.items[after - 1].name = names_text(&symbols->names, name);
    }
}

struct listings listings_open(const struct modules *modules, struct symbols *given)
{
    if (!perf_listing_is_kernel(given))
        return (struct listings){.modules = modules};
    prefer_last_aliases(given);
    return (struct listings){modules, .given_kernel = given};
}

/* Returns an empty table if the file cannot be read, or if the kernel hides its addresses. */
static const struct symbols *read_kernel_listing(const struct listings *listings, const char *path)
{
    bool is_new;
    struct symbols *symbols =
        symbol_cache_listing(listings->modules->binaries.load->cache, path, &is_new);
    if (is_new && !symbols_read_listing(symbols, path, NULL, &(struct error){0})) {
        symbols_free(symbols);
        *symbols = (struct symbols){0};
    }
    if (is_new)
        prefer_last_aliases(symbols);
    return symbols;
}

static const struct symbols *kernel_listing(struct listings *listings, const struct module *module)
{
    static const struct symbols none = {0};
    if (listings->given_kernel)
        return listings->given_kernel;
    struct profile *profile = profile_of(listings);
    name_id build_id = module->origin.build_id;
    uint64_t key = map_key(build_id, module->same_kernel);
    uint32_t at = map_get(&listings->by_build_id, key);
    if (at != NO_ID)
        return listings->kernels.items[at];

    const struct symbols *symbols = &none;
    if (build_id ? build_id == build_id_of_running_kernel(profile) : module->same_kernel)
        symbols = read_kernel_listing(listings, "/proc/kallsyms");
    char *cached = build_cache_path(profile, build_id, "kallsyms");
    if (build_id && !symbols->code.count)
        symbols = read_kernel_listing(listings, cached);
    free(cached);
    listings->lacks_kernel |= !symbols->code.count;
    map_put(&listings->by_build_id, key, (uint32_t)listings->kernels.count);
    array_push(&listings->kernels, symbols);
    return symbols;
}

/* The kernel is loaded at another address after each boot, but all its symbols move by the same
 * offset. */
static const char *name_in_kernel(struct listings *listings, const struct module *module,
                                  uint64_t address)
{
    const struct symbols *listing = kernel_listing(listings, module);
    const struct origin *origin = &module->origin;
    uint64_t anchor =
        symbols_address_of(listing, profile_text(profile_of(listings), origin->anchor_name));
    if (origin->anchor && anchor != NO_ADDRESS)
        address += anchor - origin->anchor;
    const struct symbol *symbol = perf_listing_at(listing, address);
    /* Kernel modules do not move with the kernel, so a corrected address cannot be in one. */
    return symbol && (!symbol->module || !origin->anchor) ? symbol->name : NULL;
}

/* Whether the path is that of the named kernel module. Both the file snd-pcm.ko.xz and the mapping
 * [snd_pcm] are the module snd_pcm. */
static bool path_names_module(const char *path, const char *name)
{
    const char *base = path_basename(path);
    scan_literal(&base, "[");
    for (; *name && (*base == *name || (*base == '-' && *name == '_')); name++)
        base++;
    return !*name && (!*base || *base == '.' || *base == ']');
}

/* Names an address in a loadable kernel module (.ko). A module may be loaded elsewhere each time,
 * so a symbol is used only if it belongs to that module and starts in the recorded address
 * range. */
static const char *name_in_kernel_module(struct listings *listings, const struct module *module,
                                         uint64_t address)
{
    const struct origin *origin = &module->origin;
    const struct symbol *symbol = perf_listing_at(kernel_listing(listings, module), address);
    return symbol && symbol->module && symbol->start - origin->anchor < origin->size &&
                   path_names_module(profile_text(profile_of(listings), origin->path),
                                     symbol->module)
               ? symbol->name
               : NULL;
}

static bool scan_jit_number(const char **at, uint64_t *value)
{
    scan_literal(at, "0x");
    if (!scan_hex(at, value) || !is_blank(**at))
        return false;
    *at = skip_blanks(*at);
    return true;
}

/* Reads lines of START SIZE NAME. If an address was reused, the last line for it wins. */
static struct symbols read_jit_map(const char *path)
{
    struct symbols symbols = {0};
    entry_list entries = {0};
    struct error error = {0};
    struct input input = input_for_path(path, &error, NULL);
    bool exists = path_is_regular(path);
    for (const char *line; exists && (line = input_read_line(&input, NULL));) {
        struct entry entry = {.section_end = NO_ADDRESS};
        if (scan_jit_number(&line, &entry.address) && scan_jit_number(&line, &entry.size) &&
            entry.size && entry.address != NO_ADDRESS)
            entries_add(&entries, &symbols, entry, line, strlen(line));
    }
    input_close(&input);
    /* Reverse the positions, so that of two entries at one address the later one is preferred. */
    array_each (entry, &entries)
        *entry = (struct entry){entry->address, entry->size, NO_ADDRESS, entry->name,
                                .position = ~entry->position};
    entries_finish(&entries, &symbols);
    return symbols;
}

static const char *name_in_jit(struct listings *listings, const struct module *module,
                               uint64_t address)
{
    uint32_t at = map_get(&listings->by_path, module->origin.path);
    if (at == NO_ID) {
        char *path = binaries_locate(&listings->modules->binaries,
                                     profile_text(profile_of(listings), module->origin.path));
        at = (uint32_t)listings->jit_maps.count;
        map_put(&listings->by_path, module->origin.path, at);
        array_push(&listings->jit_maps, read_jit_map(path));
        free(path);
    }
    const struct symbol *symbol = symbols_at(&listings->jit_maps.items[at], address);
    return symbol ? symbol->name : NULL;
}

const char *listings_name(struct listings *listings, const struct module *module, uint64_t address)
{
    switch (module->origin.kind) {
    case MODULE_KERNEL:
        return name_in_kernel(listings, module, address);
    case MODULE_KERNEL_MODULE:
        return name_in_kernel_module(listings, module, address);
    case MODULE_KERNEL_STUB:
        return profile_text(profile_of(listings), module->origin.path);
    case MODULE_JIT:
        return name_in_jit(listings, module, address);
    default:
        return NULL;
    }
}

void listings_close(struct listings *listings)
{
    array_each (symbols, &listings->jit_maps)
        symbols_free(symbols);
    array_free(&listings->jit_maps);
    array_free(&listings->kernels);
    map_free(&listings->by_build_id);
    map_free(&listings->by_path);
}
