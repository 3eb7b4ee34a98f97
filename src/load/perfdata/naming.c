#include "load/perfdata/naming.h"

#include "base/array.h"
#include "base/error.h"
#include "base/index.h"
#include "base/memory.h"
#include "base/progress.h"
#include "load/perf/binaries.h"
#include "load/perfdata/listings.h"
#include "model/profile.h"
#include "symbols/binary.h"
#include "symbols/executable.h"
#include "symbols/symbol_cache.h"

#include <stdlib.h>

struct naming {
    struct perf_samples *samples;
    struct listings listings;
    binary_frame_list frames;
    struct map names; /* demangled names, by the address of the mangled string */
};

static name_id demangled_name(struct naming *naming, const char *mangled)
{
    uint32_t name = mangled ? map_get(&naming->names, (uintptr_t)mangled) : NO_NAME;
    if (name == NO_ID) {
        const char *demangled = symbol_cache_brief_name(naming->samples->load->cache, mangled);
        name = profile_intern(naming->samples->profile, demangled);
        map_put(&naming->names, (uintptr_t)mangled, name);
    }
    return name;
}

static void name_by_binary(struct naming *naming, const struct module *module, uint64_t address)
{
    binary_frames_at(module->binary, address, &naming->frames);
    array_each (frame, &naming->frames)
        array_push(&naming->samples->calls,
                   (struct perf_call){address, demangled_name(naming, frame->name),
                                      module->origin.path,
                                      binaries_place(naming->samples->load, frame->place),
                                      binaries_place(naming->samples->load, frame->definition),
                                      .inlined = frame != &array_last(&naming->frames)});
}

static void name_site(struct naming *naming, const struct module *module, uint64_t offset)
{
    uint64_t address =
        module->binary ? binary_offset_to_address(module->binary, offset) : NO_ADDRESS;
    if (address != NO_ADDRESS) {
        name_by_binary(naming, module, address);
        return;
    }
    /* Kernel addresses are looked up here, corrected for KASLR's offset. NO_ADDRESS prevents a
     * second, uncorrected lookup in perf_name_from_listing. */
    bool in_kernel = module->origin.kind >= MODULE_KERNEL;
    array_push(
        &naming->samples->calls,
        (struct perf_call){in_kernel ? NO_ADDRESS : offset,
                           demangled_name(naming, listings_name(&naming->listings, module, offset)),
                           module->origin.path, .in_kernel = in_kernel});
}

/* Lists the binaries that were rebuilt (or, without `rebuilt`, not found) as "a, b, c and 4 more".
 * Returns NULL if there are none. The caller frees the text. */
static char *list_unusable_binaries(const struct modules *modules, bool rebuilt)
{
    enum { MAX_LISTED = 3 };
    const struct profile *profile = modules->binaries.load->profile;
    struct map paths = {0};
    array_each (module, &modules->all)
        if (module->origin.kind == MODULE_FILE && !module->binary && module->rebuilt == rebuilt)
            map_put(&paths, module->origin.path, 0);
    char *list = NULL;
    for (size_t i = 0; i < paths.pairs.count && i <= MAX_LISTED; i++) {
        const char *path = profile_text(profile, (name_id)paths.pairs.items[i].key);
        char *longer = i == MAX_LISTED ? format_text("%s and %zu more", list, paths.pairs.count - i)
                                       : format_text("%s%s%s", i ? list : "", i ? ", " : "", path);
        free(list);
        list = longer;
    }
    map_free(&paths);
    return list;
}

static void warn_of_unusable_binaries(const struct modules *modules, struct profile *profile)
{
    char *rebuilt = list_unusable_binaries(modules, true);
    char *missing = list_unusable_binaries(modules, false);
    if (rebuilt || (missing && !why_no_elf_support))
        profile->remedies.symbols = "give the recorded programs and libraries with --root=DIR";
    if (rebuilt)
        profile_warn(profile,
                     "%s: rebuilt or replaced since the recording, or recorded on another machine, "
                     "so its names could be wrong and are left out; record again, or give the "
                     "recorded build with --root=DIR",
                     rebuilt);
    if (missing && why_no_elf_support)
        profile_warn(profile,
                     "%s, so their frames have no names and DWARF stacks end there; run: "
                     "perf script -i FILE | proftree -",
                     why_no_elf_support);
    else if (missing)
        profile_warn(profile,
                     "%s: not found, so its frames have no names; --root=DIR says where the "
                     "recorded machine's files are",
                     missing);
    free(rebuilt);
    free(missing);
}

static struct code_file module_code_file(struct profile *profile, const struct module *module)
{
    const char *path = module->binary ? binary_path(module->binary) : NULL;
    const char *debug_path = path ? binary_debug_path(module->binary) : NULL;
    const char *why_not = module->origin.kind != MODULE_FILE ? "has no file to read"
                          : module->rebuilt                  ? CODE_WAS_REBUILT
                                                             : CODE_NOT_FOUND;
    return (struct code_file){module->origin.path,
                              .path = profile_intern(profile, path ? path : ""),
                              .debug_path = profile_intern(profile, debug_path ? debug_path : ""),
                              .why_no_path = profile_intern(profile, path ? "" : why_not)};
}

static void locate_instruction(struct perf_call *call, struct profile *profile,
                               const struct module *module, uint64_t offset)
{
    call->code = module_code_file(profile, module);
    uint64_t address = module->binary ? binary_offset_to_address(module->binary, offset) : offset;
    call->code_address = address == NO_ADDRESS ? 0 : address;
}

bool name_sites(struct modules *modules, struct perf_samples *samples)
{
    const struct load *load = samples->load;
    struct naming naming = {samples, .listings = listings_open(modules, &samples->listing)};
    size_t count = modules->sites.count;
    for (size_t at = 0; at < count && progress_report(load->options->progress, "naming addresses",
                                                      (double)at / (double)count, load->error);
         at++) {
        const struct site *site = &modules->sites.items[at];
        const struct module *module = &modules->all.items[site->module];
        size_t innermost = samples->calls.count;
        name_site(&naming, module, site->offset);
        locate_instruction(&samples->calls.items[innermost], samples->profile, module,
                           site->offset);
        perf_samples_end_site(samples);
    }
    warn_of_unusable_binaries(modules, samples->profile);
    binaries_warn(&modules->binaries);
    if (naming.listings.lacks_kernel)
        profile_warn(samples->profile,
                     "the kernel's frames have no names; give a copy of the recorded machine's "
                     "/proc/kallsyms, read as root, with --symbols=FILE");
    listings_close(&naming.listings);
    array_free(&naming.frames);
    map_free(&naming.names);
    return !failed(load->error);
}
