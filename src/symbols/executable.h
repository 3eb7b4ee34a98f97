/* An ELF executable: its machine, its code and its symbols. Addresses are link-time addresses. */
#pragma once

#include "base/array.h"
#include "base/bytes.h"
#include "base/input.h"
#include "symbols/symbols.h"

static inline bool starts_as_elf(struct bytes head)
{
    return bytes_start_with(head, "\177ELF");
}

struct section {
    uint64_t start, end;
    const char *name;
    const unsigned char *bytes; /* NULL if the file lacks them, as a debug file does */
};

/* A zeroed executable is closed. */
struct executable {
    char *path;
    size_t address_bytes; /* 4 or 8 */
    enum byte_order order;
    uint64_t entry; /* the address at which the program starts */
    bool is_x86, is_arm32;
    bool is_pie;                /* position-independent: a PIE or a shared library */
    bool is_dynamic;            /* it names a dynamic linker (PT_INTERP) */
    bool starts_threads;        /* executable_read_symbols saw pthread_create or the like */
    ARRAY(struct section) code; /* the sections of code, sorted by address */
    struct elf_files *files;
    const char *root;    /* a folder that mirrors the recorded machine's /, or NULL */
    char *debug_problem; /* which debugging data was found missing, and why; or NULL */
};

/* A message if this build of proftree cannot open executables, and otherwise NULL. */
extern const char *const why_no_elf_support;

/* Reads the ELF header and lists the sections of code. The input is no longer needed afterwards.
 * Close the executable even on failure. */
bool executable_open(struct executable *executable, struct input *input);
void executable_close(struct executable *executable);

/* Fails if the file or a debug file was overwritten while open: what was read may then be wrong. */
bool executable_is_unchanged(const struct executable *executable, struct error *error);

/* Whether both have the same build id, or the same contents. */
bool executable_is_same_build(const struct executable *a, const struct executable *b);

/* The section of code that holds an address, or NULL. */
static inline const struct section *executable_section(const struct executable *executable,
                                                       uint64_t address)
{
    for (size_t first = 0, end = executable->code.count; first < end;) {
        size_t middle = first + (end - first) / 2;
        const struct section *section = &executable->code.items[middle];
        if (address < section->start)
            end = middle;
        else if (address >= section->end)
            first = middle + 1;
        else
            return section;
    }
    return NULL;
}
