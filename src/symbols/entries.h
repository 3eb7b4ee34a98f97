/* Builds a symbol table from the raw entries of an ELF file or a listing. */
#pragma once

#include "base/array.h"
#include "symbols/symbols.h"

/* The two kinds of code must come first. */
enum entry_kind {
    ENTRY_FUNCTION,
    ENTRY_LABEL,    /* code, unless it lies inside a function of known size */
    ENTRY_BOUNDARY, /* not code; it only marks where the previous code ends */
    ENTRY_OTHER,    /* not code; it can only be looked up by name */
};

struct entry {
    uint64_t address;
    uint64_t size;        /* 0 if it is unknown */
    uint64_t section_end; /* the address at which its section ends, or NO_ADDRESS */
    name_id name, module; /* in the table's names; `module` is a kernel module, or NO_NAME */
    uint32_t unit;        /* the source file of a local symbol, as a number; or 0 */
    enum entry_kind kind;
    bool is_local;

    /* Set by entries_add. */
    bool is_cold;        /* the name is like `f.cold` */
    uint8_t underscores; /* at the start of the name, counted up to 2 */
    uint32_t position;   /* the order in which it was added */
};

typedef ARRAY(struct entry) entry_list;

/* Adds an entry with this name. Labels that assemblers and linkers generate are recognised here,
 * and do not become functions. */
void entries_add(entry_list *entries, struct symbols *symbols, struct entry entry, const char *name,
                 size_t name_size);

/* Fills the table and frees the entries. */
void entries_finish(entry_list *entries, struct symbols *symbols);
