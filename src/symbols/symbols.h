/* A symbol table: from an address to the code that holds it, and from a name to its address. */
#pragma once

#include "base/array.h"
#include "base/error.h"
#include "base/names.h"
#include "base/progress.h"

#define NO_ADDRESS UINT64_MAX

/* A range of code, with the best of its names. */
struct symbol {
    uint64_t start, end;      /* `end` is NO_ADDRESS if it is not known */
    const char *name;         /* not demangled; see demangle.h */
    const char *module;       /* a kernel module, or NULL */
    uint32_t owner_index;     /* its own position in the table; for `f.cold`, that of `f` */
    uint32_t same_name_count; /* how many earlier symbols have the same name */
};

/* A zeroed table is empty. It owns all its strings. */
struct symbols {
    ARRAY(struct symbol) code; /* ascending, and none overlaps another */
    ARRAY(uint64_t) addresses; /* by name_id: the name's lowest address, or NO_ADDRESS */
    struct names names;
    id_list first_in_bucket; /* by bucket of addresses: the first symbol in or after it */
    unsigned bucket_bits;    /* a bucket spans 1 << bucket_bits addresses */
    size_t address_digits;   /* the hex digits in a listing's longest address; 0 for ELF */
    bool has_thumb_bit;      /* bit 0 of a code address only marks ARM's Thumb code */
};

/* Builds the index for lookups by address. Call it once `code` is complete. */
void symbols_index(struct symbols *symbols);
void symbols_free(struct symbols *symbols);

/* The last symbol that starts at or before an address, even if it ends before it; or NULL. */
const struct symbol *symbols_at_or_below(const struct symbols *symbols, uint64_t address);
/* The symbol whose range contains an address, or NULL. */
const struct symbol *symbols_at(const struct symbols *symbols, uint64_t address);
/* The position of the first symbol that starts after an address; the count if there is none. */
size_t symbols_first_after(const struct symbols *symbols, uint64_t address);

/* The lowest address with this name, or NO_ADDRESS. It finds aliases and data symbols too. */
uint64_t symbols_address_of(const struct symbols *symbols, const char *name);
