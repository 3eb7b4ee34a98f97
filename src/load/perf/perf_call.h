/* A perf_call is one frame of a stack. The functions here name the frames that perf could not. */
#pragma once

#include "base/array.h"
#include "model/code.h"
#include "model/instructions.h"
#include "model/profile.h"
#include "symbols/symbols.h"

struct perf_call {
    uint64_t address; /* an address or file offset to look up in a listing, or NO_ADDRESS */
    name_id name, module;
    struct place place;      /* where it is executing */
    struct place definition; /* where its procedure is defined */
    struct code_file code;   /* the binary that contains its instruction */
    uint64_t code_address;   /* that instruction's address in `code`, or 0 */
    bool inlined, in_kernel;
};

typedef ARRAY(struct perf_call) perf_call_list;

/* Whether a module is an executable: not a library, not the kernel, and not one of perf's
 * placeholders. */
bool perf_is_program(const char *module);

bool perf_listing_is_kernel(const struct symbols *listing);
/* Returns the symbol that contains an address, or NULL. */
const struct symbol *perf_listing_at(const struct symbols *listing, uint64_t address);

/* Names unnamed calls from `listing`, the symbol table of --symbols, which was read from `path`. A
 * kernel's listing names the kernel's calls, and any other those of the module that it fits best.
 */
void perf_name_from_listing(struct profile *profile, perf_call_list *calls,
                            const struct symbols *listing, const char *path,
                            char *(*demangler)(const char *));

/* Returns a name like "[libc.so.6]". */
name_id perf_module_placeholder(struct profile *profile, name_id module);
