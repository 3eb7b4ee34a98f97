#include "load/perf/text_sites.h"

#include "base/limits.h"
#include "base/scan.h"
#include "load/perf/span.h"
#include "load/perf/text_binaries.h"
#include "load/perf/text_modules.h"
#include "model/profile.h"
#include "symbols/demangle.h"

#include <stdlib.h>

void text_sites_push(struct text_sites *sites, struct profile *profile,
                     const struct perf_frame *frame)
{
    if (sites->stack.count >= LIMIT_DEPTH)
        profile_fail_limit(profile, "levels of nesting", LIMIT_DEPTH);
    struct text_site site = {frame->address, frame->offset, .has_offset = frame->has_offset,
                             .inlined = frame->inlined};
    if (frame->symbol.size && !span_equals(frame->symbol, "[unknown]"))
        site.symbol = profile_intern_bytes(profile, frame->symbol.at, frame->symbol.size);
    if (frame->module.size)
        site.module = profile_intern_bytes(profile, frame->module.at, frame->module.size);
    array_push(&sites->stack, site);
}

void text_sites_set_line(struct text_sites *sites, struct profile *profile,
                         const struct perf_source *source)
{
    struct text_site *site = &array_last(&sites->stack);
    site->inlined |= source->inlined;
    sites->has_places |= source->line > 0;
    if (source->line)
        site->place = (struct place){
            profile_intern_bytes(profile, source->file.at, source->file.size), source->line};
}

static bool is_kernel_address(uint64_t address)
{
    return address >> 63;
}

/* Sets `is_return_address` and `has_inlined_callee`. A caller's address is a return address, except
 * in the first user frame after the kernel's, which is where the thread was interrupted. A frame
 * with an inlined callee has the same kind of address as that callee. */
static void mark_return_addresses(text_site_list *stack)
{
    for (size_t at = 1; at < stack->count; at++) {
        struct text_site *site = &stack->items[at];
        const struct text_site *callee = site - 1;
        site->has_inlined_callee = callee->inlined && callee->address == site->address;
        site->is_return_address = site->has_inlined_callee ? callee->is_return_address
                                                           : is_kernel_address(callee->address) ==
                                                                 is_kernel_address(site->address);
    }
}

const id_list *text_sites_number_stack(struct text_sites *sites)
{
    mark_return_addresses(&sites->stack);
    struct text_site *stack = sites->stack.items;
    sites->numbers.count = 0;
    array_extend(&sites->numbers, sites->stack.count);
    for (size_t at = sites->stack.count; at--;) {
        /* perf prints no module for inlined code, but repeats the address of the frame it is in. */
        struct text_site *site = &stack[at];
        if (site->inlined && !site->module && at + 1 < sites->stack.count &&
            site->address == site[1].address)
            site->module = site[1].module;
        sites->numbers.items[at] = index_intern(&sites->index, &sites->all, site, unused);
    }
    return &sites->numbers;
}

static name_id demangled_name(struct profile *profile, name_id symbol)
{
    if (!looks_mangled(profile_text(profile, symbol)))
        return symbol;
    char *demangled = demangle(profile_text(profile, symbol));
    name_id name = profile_intern(profile, demangled);
    free(demangled);
    return name;
}

static bool is_in_kernel(const struct profile *profile, const struct text_site *site)
{
    const char *module = profile_text(profile, site->module);
    return is_kernel_address(site->address) || starts_with(module, "[kernel.") ||
           ends_with(module, ".ko");
}

void text_sites_resolve(struct text_sites *sites, struct perf_samples *samples)
{
    struct profile *profile = samples->profile;
    struct text_binaries binaries = text_binaries_open(samples->load, &sites->all);
    text_modules_infer(&sites->all, &binaries, samples);

    array_each (site, &sites->all) {
        struct perf_call call = {site->address,
                                 demangled_name(profile, site->symbol),
                                 site->module,
                                 site->place,
                                 .definition.file = site->place.file,
                                 .inlined = site->inlined,
                                 .in_kernel = is_in_kernel(profile, site)};
        text_binaries_place(&binaries, site, &call, !sites->has_places);
        array_push(&samples->calls, call);
        perf_samples_end_site(samples);
    }
    text_binaries_close(&binaries);
}

void text_sites_free(struct text_sites *sites)
{
    array_free(&sites->all);
    index_free(&sites->index);
    array_free(&sites->stack);
    array_free(&sites->numbers);
}
