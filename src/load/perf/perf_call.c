#include "load/perf/perf_call.h"

#include "base/index.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/scan.h"

#include <stdlib.h>
#include <string.h>

bool perf_is_program(const char *module)
{
    const char *base = path_basename(module);
    return *base && *base != '[' && !starts_with(module, "//") && !path_is_shared_library(module) &&
           !ends_with(base, ".map") && !ends_with(base, ".ko") && !strstr(base, ".ko.") &&
           !starts_with(base, "vmlinux");
}

static bool has_symbol(const struct symbols *listing, const char *name)
{
    return symbols_address_of(listing, name) != NO_ADDRESS;
}

bool perf_listing_is_kernel(const struct symbols *listing)
{
    /* On most 64-bit machines, only the kernel's addresses have the top bit set. */
    return listing->code.count &&
           (array_last(&listing->code).start >> 63 || has_symbol(listing, "_stext") ||
            has_symbol(listing, "start_kernel"));
}

const struct symbol *perf_listing_at(const struct symbols *listing, uint64_t address)
{
    /* A listing's last symbol has no end, so limit how far it reaches. */
    enum { MAX_LAST_SYMBOL_BYTES = 1 << 16 };
    const struct symbol *symbol = symbols_at(listing, address);
    return symbol && (symbol->end != NO_ADDRESS || address - symbol->start < MAX_LAST_SYMBOL_BYTES)
               ? symbol
               : NULL;
}

/* Returns the call's symbol, or NULL. perf prints file offsets, but the listing of an executable
 * that is not position-independent has run-time addresses. So if the listing starts a little above
 * one of the usual load addresses, the offset is also tried from there. */
static const struct symbol *find_symbol(const struct symbols *listing, const struct perf_call *call)
{
    static const uint64_t usual_bases[] = {0x10000000, 0x8048000, 0x400000};
    const struct symbol *symbol = perf_listing_at(listing, call->address);
    for (size_t i = 0; !symbol && !call->in_kernel && i < COUNT_OF(usual_bases); i++)
        if (listing->code.items->start - usual_bases[i] < usual_bases[i] / 2 &&
            call->address < usual_bases[i])
            symbol = perf_listing_at(listing, call->address + usual_bases[i]);
    return symbol;
}

/* How well a listing suits a module. */
struct fit {
    name_id module;
    uint32_t newly_named; /* how many addresses only the listing names */
    int64_t score;        /* the calls that the listing knows, minus those that it does not */
    bool shares_name;     /* the file names of listing and module agree up to the first dot */
};

static bool have_same_stem(const char *path, const char *other)
{
    size_t size = strcspn(path_basename(path), ".");
    return size == strcspn(path_basename(other), ".") &&
           strncmp(path_basename(path), path_basename(other), size) == 0;
}

/* Whether the listing and the module could both be of an executable or both of a library. Addresses
 * cannot tell, since all small modules have code at the same offsets. */
static bool kind_matches_listing(const struct symbols *listing, const char *module)
{
    if (has_symbol(listing, "main") || has_symbol(listing, "_start"))
        return !path_is_shared_library(module);
    return !has_symbol(listing, "_fini") || !perf_is_program(module);
}

static bool fits_better(const struct fit *fit, const struct fit *other)
{
    return fit->shares_name != other->shares_name ? fit->shares_name : fit->score > other->score;
}

/* Returns the module that the listing fits best, or NO_ID. A module is a candidate if it shares the
 * listing's file name, or if it is of the right kind and the listing adds a name to it. */
static name_id best_fitting_module(const struct profile *profile, const perf_call_list *calls,
                                   const struct symbols *listing, const char *path)
{
    ARRAY(struct fit) fits = {0};
    struct index index = {0};
    array_each (call, calls) {
        if (call->in_kernel || call->inlined)
            continue;
        struct fit key = {.module = call->module};
        uint32_t at = index_intern(&index, &fits, &key, newly_named);
        bool agrees = call->name ? has_symbol(listing, profile_text(profile, call->name))
                                 : find_symbol(listing, call) != NULL;
        fits.items[at].newly_named += agrees && !call->name;
        fits.items[at].score += agrees ? 1 : -1;
    }
    struct fit best = {.module = NO_ID, .score = INT64_MIN};
    array_each (fit, &fits) {
        const char *module = profile_text(profile, fit->module);
        fit->shares_name = have_same_stem(module, path);
        if ((fit->shares_name || (fit->newly_named && kind_matches_listing(listing, module))) &&
            fits_better(fit, &best))
            best = *fit;
    }
    array_free(&fits);
    index_free(&index);
    return best.module;
}

void perf_name_from_listing(struct profile *profile, perf_call_list *calls,
                            const struct symbols *listing, const char *path,
                            char *(*demangler)(const char *))
{
    bool is_kernel = perf_listing_is_kernel(listing);
    name_id module = is_kernel ? NO_ID : best_fitting_module(profile, calls, listing, path);
    array_each (call, calls) {
        bool is_listed = call->in_kernel ? is_kernel : call->module == module;
        const struct symbol *symbol = is_listed && !call->name ? find_symbol(listing, call) : NULL;
        if (symbol) {
            char *demangled = demangler(listing->code.items[symbol->owner_index].name);
            call->name = profile_intern(profile, demangled);
            free(demangled);
        }
    }
    if (module == NO_ID && !is_kernel)
        profile_warn(profile, "%s: not used, since it lists none of the unnamed addresses", path);
    else if (module && !is_kernel)
        profile_add_caveat(profile, "the symbols in %s are assumed to be those of %s", path,
                           profile_text(profile, module));
}

name_id perf_module_placeholder(struct profile *profile, name_id module)
{
    const char *base = module ? path_basename(profile_text(profile, module)) : "unknown";
    return *base == '[' && ends_with(base, "]") ? profile_intern(profile, base)
                                                : profile_intern_printf(profile, "[%s]", base);
}
