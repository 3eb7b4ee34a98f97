#include "load/perf/text_modules.h"

#include "base/array.h"
#include "base/index.h"
#include "model/profile.h"

#include <stdlib.h>

/* Addresses are offsets in a file, and below this one every small module has its code. */
enum { CROWDED_END = 0x10000, PAGE_BITS = 12 };

/* In a map to modules, NO_NAME stands for several. */
static void claim(struct map *modules, uint64_t key, name_id module)
{
    uint32_t known = map_get(modules, key);
    if (known != module)
        map_put(modules, key, known == NO_ID ? module : NO_NAME);
}

/* The only module that is known to have code in this page or next to it. */
static name_id module_nearby(const struct map *by_page, uint64_t address)
{
    uint32_t found = NO_ID;
    for (uint64_t step = 0; address >= CROWDED_END && step < 3; step++) {
        uint32_t module = map_get(by_page, (address >> PAGE_BITS) - 1 + step);
        if (module != NO_ID)
            found = found == NO_ID || found == module ? module : NO_NAME;
    }
    return found == NO_ID ? NO_NAME : found;
}

static bool lacks_module(const struct text_site *site)
{
    return site->inlined && !site->module;
}

static void tell_remainder(const text_site_list *sites, struct perf_samples *samples)
{
    double *shares = perf_samples_shares(samples, sites->count);
    double share = 0;
    bool remains = false;
    array_each (site, sites) {
        remains |= lacks_module(site);
        share += lacks_module(site) ? shares[site - sites->items] : 0;
    }
    free(shares);
    if (share > 0)
        profile_warn(samples->profile,
                     "%.1f%% of the cost is in (inlined) frames whose module perf did not print; "
                     "open perf.data itself, or run perf script --no-inline",
                     100 * share);
    else if (remains)
        profile_caveat(samples->profile, "perf did not print the module of some (inlined) callers");
}

void text_modules_infer(text_site_list *sites, struct text_binaries *binaries,
                        struct perf_samples *samples)
{
    struct map by_start = {0};
    struct map by_page = {0};
    array_each (site, sites) {
        if (site->module) {
            claim(&by_start, text_site_start(site), site->module);
            claim(&by_page, site->address >> PAGE_BITS, site->module);
        }
    }
    array_each (site, sites) {
        if (!lacks_module(site))
            continue;
        uint32_t module = map_get(&by_start, text_site_start(site));
        site->module = module != NO_ID && module ? module : text_binaries_owner(binaries, site);
        if (!site->module && module == NO_ID)
            site->module = module_nearby(&by_page, site->address);
    }
    /* Without any, modules were switched off. */
    if (by_page.pairs.count)
        tell_remainder(sites, samples);
    map_free(&by_start);
    map_free(&by_page);
}
