#include "load/perf/text_modules.h"

#include "base/array.h"
#include "base/index.h"
#include "model/profile.h"

#include <stdlib.h>

/* Addresses are file offsets. Every module has code at low offsets, so there a nearby address says
 * nothing about the module. */
enum { MIN_DISTINCTIVE_OFFSET = 0x10000, PAGE_BITS = 12 };

/* Records that a module has this key. NO_NAME in the map means that several do. */
static void record_module(struct map *modules, uint64_t key, name_id module)
{
    uint32_t known = map_get(modules, key);
    if (known != module)
        map_put(modules, key, known == NO_ID ? module : NO_NAME);
}

/* Returns the only module that has code in the address's page or a neighbouring one. Returns
 * NO_NAME if none or several do, or if the address is too low to tell. */
static name_id module_nearby(const struct map *by_page, uint64_t address)
{
    uint32_t found = NO_ID;
    for (uint64_t step = 0; address >= MIN_DISTINCTIVE_OFFSET && step < 3; step++) {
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

static void warn_of_unknown_modules(const text_site_list *sites, struct perf_samples *samples)
{
    double *shares = perf_samples_shares(samples, sites->count);
    double share = 0;
    bool has_unknown = false;
    array_each (site, sites) {
        has_unknown |= lacks_module(site);
        share += lacks_module(site) ? shares[site - sites->items] : 0;
    }
    free(shares);
    if (share > 0)
        profile_warn(samples->profile,
                     "%.1f%% of the cost is in (inlined) frames whose module perf did not print; "
                     "open perf.data itself, or run perf script --no-inline",
                     100 * share);
    else if (has_unknown)
        profile_add_caveat(samples->profile,
                           "perf did not print the module of some (inlined) callers");
}

void text_modules_infer(text_site_list *sites, struct text_binaries *binaries,
                        struct perf_samples *samples)
{
    struct map by_start = {0};
    struct map by_page = {0};
    array_each (site, sites) {
        if (site->module) {
            record_module(&by_start, text_site_start(site), site->module);
            record_module(&by_page, site->address >> PAGE_BITS, site->module);
        }
    }
    array_each (site, sites) {
        if (!lacks_module(site))
            continue;
        /* The best evidence is another site in the same function, then the binaries. A nearby
         * address is not used if several modules have a function that starts here. */
        uint32_t module = map_get(&by_start, text_site_start(site));
        bool is_unique = module != NO_ID && module != NO_NAME;
        site->module = is_unique ? module : text_binaries_find_module(binaries, site);
        if (!site->module && module == NO_ID)
            site->module = module_nearby(&by_page, site->address);
    }
    /* If no frame has a module, perf was told not to print them, so there is nothing to warn of. */
    if (by_page.pairs.count)
        warn_of_unknown_modules(sites, samples);
    map_free(&by_start);
    map_free(&by_page);
}
