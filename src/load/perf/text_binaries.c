#include "load/perf/text_binaries.h"

#include "base/index.h"
#include "base/names.h"
#include "model/profile.h"
#include "symbols/binary.h"
#include "symbols/brief_name.h"
#include "symbols/symbols.h"

#include <stdlib.h>
#include <string.h>

/* perf prints file offsets in a stack, and the run-time address for a sample without one. In these
 * low bits, both equal the address in the binary. */
enum { PAGE_OFFSET_MASK = 0xfff };

static struct profile *profile_of(const struct text_binaries *binaries)
{
    return binaries->binaries.load->profile;
}

struct text_binaries text_binaries_open(struct load *load, const text_site_list *sites)
{
    struct text_binaries binaries = {
        .binaries.load = load,
        .sites = sites,
        .sites_by_module = buckets_by(sites, module, names_id_limit(load->profile->names))};
    array_each (site, sites) {
        struct text_binary key = {.module = site->module};
        if (site->has_offset && *profile_text(load->profile, site->module) == '/')
            index_intern(&binaries.index, &binaries.all, &key, was_searched);
    }
    return binaries;
}

void text_binaries_close(struct text_binaries *binaries)
{
    array_each (entry, &binaries->all) {
        names_free(&entry->names);
        map_free(&entry->symbols);
    }
    array_free(&binaries->all);
    index_free(&binaries->index);
    buckets_free(&binaries->sites_by_module);
    array_free(&binaries->frames);
    binaries_close(&binaries->binaries);
}

static void index_symbols(struct text_binary *entry)
{
    const struct symbols *symbols = binary_symbols(entry->binary);
    for (uint32_t at = 0; at < symbols->code.count; at++) {
        const struct symbol *symbol = &symbols->code.items[at];
        char *demangled = demangle_briefly(symbol->name);
        uint64_t key = map_key(names_add(&entry->names, demangled, strlen(demangled)),
                               symbol->start & PAGE_OFFSET_MASK);
        size_t old_count = entry->symbols.pairs.count;
        map_put(&entry->symbols, key, at);
        bool is_ambiguous = entry->symbols.pairs.count == old_count;
        if (is_ambiguous)
            map_put(&entry->symbols, key, (uint32_t)symbols->code.count);
        free(demangled);
    }
}

/* Returns the id of the site's symbol in `entry->names`. Returns NO_NAME for an inlined frame, a
 * PLT stub or a frame without an offset, and also if the binary lacks the name. A missing name does
 * not prove that the binary is another build, since perf may have printed an alias. */
static name_id symbol_name_in(const struct text_binary *entry, const struct profile *profile,
                              const struct text_site *site)
{
    if (site->inlined || !site->has_offset || strstr(profile_text(profile, site->symbol), "@plt"))
        return NO_NAME;
    char *demangled = demangle_briefly(profile_text(profile, site->symbol));
    name_id name = names_find(&entry->names, demangled, strlen(demangled));
    free(demangled);
    return name;
}

static uint32_t find_symbol_index(const struct text_binary *entry, name_id name,
                                  const struct text_site *site)
{
    return map_get(&entry->symbols, map_key(name, text_site_start(site) & PAGE_OFFSET_MASK));
}

/* Converts the site's file offset to an address in the binary. Returns NO_ADDRESS unless that lies
 * as far into a symbol as perf printed. This needs no name, so it works for an inlined frame, whose
 * offset is from an enclosing symbol that perf does not name. */
static uint64_t address_by_offset(struct binary *binary, const struct text_site *site)
{
    uint64_t address = binary_offset_to_address(binary, site->address);
    const struct symbol *symbol = symbols_at(binary_symbols(binary), address);
    return symbol && site->has_offset && address - symbol->start == site->offset ? address
                                                                                 : NO_ADDRESS;
}

/* Opens the module's binary on first use. The binary is rejected as another build if it has a
 * site's symbol, but not at the offset within a page that perf printed. */
static void open_and_verify(struct text_binaries *binaries, struct text_binary *entry)
{
    struct profile *profile = profile_of(binaries);
    if (entry->was_searched)
        return;
    entry->was_searched = true;
    char *path = binaries_locate(&binaries->binaries, profile_text(profile, entry->module));
    entry->binary = binaries_open(&binaries->binaries, path, NULL);
    free(path);
    if (!entry->binary)
        return;
    index_symbols(entry);
    struct ids sites = buckets_get(&binaries->sites_by_module, entry->module);
    for (uint32_t at = 0; at < sites.count && entry->binary; at++) {
        const struct text_site *site = &binaries->sites->items[sites.at[at]];
        name_id name = symbol_name_in(entry, profile, site);
        if (!name || find_symbol_index(entry, name, site) != NO_ID)
            continue;
        if (binary_has_lines(entry->binary))
            profile_add_caveat(profile,
                               "%s is not the build that was recorded, so it gives no lines",
                               profile_text(profile, entry->module));
        entry->binary = NULL;
        entry->rebuilt = true;
    }
}

/* Fills `binaries->frames` with the frames at an address, and returns the one with that name, or
 * NULL. */
static const struct binary_frame *find_frame(struct text_binaries *binaries, struct binary *binary,
                                             uint64_t address, name_id symbol)
{
    const char *printed = profile_text(profile_of(binaries), symbol);
    binary_frames_at(binary, address, &binaries->frames);
    array_each (frame, &binaries->frames) {
        const char *stored = frame->source_name ? frame->source_name : "";
        char *demangled = demangle_briefly(stored);
        bool matches = strcmp(demangled, printed) == 0 || strcmp(stored, printed) == 0;
        free(demangled);
        if (matches)
            return frame;
    }
    return NULL;
}

name_id text_binaries_find_module(struct text_binaries *binaries, const struct text_site *site)
{
    array_each (entry, &binaries->all) {
        open_and_verify(binaries, entry);
        uint64_t address = entry->binary ? address_by_offset(entry->binary, site) : NO_ADDRESS;
        if (address != NO_ADDRESS && find_frame(binaries, entry->binary, address, site->symbol))
            return entry->module;
    }
    return NO_NAME;
}

/* Returns the site's address in the binary, or NO_ADDRESS. The symbol's name locates the site. If
 * that name is ambiguous or the frame is inlined, the file offset does. */
static uint64_t address_in_binary(const struct text_binary *entry, const struct profile *profile,
                                  const struct text_site *site)
{
    const struct symbols *symbols = binary_symbols(entry->binary);
    name_id name = symbol_name_in(entry, profile, site);
    uint32_t at = name ? find_symbol_index(entry, name, site) : NO_ID;
    if (at >= symbols->code.count)
        return name || site->inlined ? address_by_offset(entry->binary, site) : NO_ADDRESS;
    const struct symbol *symbol = &symbols->code.items[at];
    return site->offset < symbol->end - symbol->start ? symbol->start + site->offset : NO_ADDRESS;
}

void text_binaries_place(struct text_binaries *binaries, const struct text_site *site,
                         struct perf_call *call, bool wants_lines)
{
    struct profile *profile = profile_of(binaries);
    uint32_t at = index_lookup(&binaries->index, binaries->all.items, sizeof *binaries->all.items,
                               &site->module, sizeof site->module, NO_ID);
    struct text_binary *entry =
        at == NO_ID ? &(struct text_binary){.was_searched = true} : &binaries->all.items[at];
    open_and_verify(binaries, entry);
    uint64_t address = entry->binary ? address_in_binary(entry, profile, site) : NO_ADDRESS;
    if (address == NO_ADDRESS) {
        const char *why_not = entry->rebuilt ? CODE_WAS_REBUILT
                              : at == NO_ID || entry->binary
                                  ? "cannot be looked up from this text; open perf.data itself"
                                  : CODE_NOT_FOUND;
        call->code =
            (struct code_file){site->module, .why_no_path = profile_intern(profile, why_not)};
        call->code_address = site->address;
        return;
    }
    const char *debug_path = binary_debug_path(entry->binary);
    call->code = (struct code_file){
        site->module, profile_intern(profile, binary_path(entry->binary)),
        profile_intern(profile, debug_path ? debug_path : ""), .is_unverified = true};
    call->code_address = address;
    if (!wants_lines || !binary_has_lines(entry->binary))
        return;
    /* A return address may already belong to the next line, so look inside the call before it. */
    if (site->is_return_address && site->offset)
        address--;
    const struct binary_frame *site_frame =
        find_frame(binaries, entry->binary, address, site->symbol);
    if (!site->inlined)
        site_frame = &array_last(&binaries->frames);
    if (site_frame) {
        /* If perf printed no inlined callee, this frame takes the innermost one's line. */
        const struct binary_frame *executing_frame =
            site->has_inlined_callee ? site_frame : binaries->frames.items;
        call->place = binaries_place(binaries->binaries.load, executing_frame->place);
        call->definition = binaries_place(binaries->binaries.load, site_frame->definition);
    }
}
