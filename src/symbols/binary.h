/* A program or library that was sampled: which calls, inlined ones too, an address lies in.
 * Each table is read when it is first needed. Addresses are those of link time. */
#pragma once

#include "base/array.h"
#include "base/bytes.h"
#include "base/names.h"
#include "symbols/symbols.h"

struct binary;

struct source_place {
    name_id file;
    uint32_t line;
};

struct binary_frame {
    /* As stored, or NULL; they last as long as the binary. The second is DWARF's, and differs only
     * in a real frame, which goes by its symbol. */
    const char *name, *source_name;
    struct source_place place, home; /* where it is executing, and where it is defined */
};

typedef ARRAY(struct binary_frame) binary_frame_list;

/* NULL unless it is a linked ELF file. `debug_path` is one more place for its debug file, or NULL.
 * The names must outlive it. */
struct binary *binary_open(const char *path, const char *debug_path, struct names *file_names);
/* The code that the kernel has mapped into this process, or NULL. */
struct binary *binary_open_vdso(struct names *file_names);
void binary_close(struct binary *binary);

/* Its debug files are also looked for under this folder, which must outlive it. */
void binary_set_root(struct binary *binary, const char *root);
/* Both are NULL or tell of what has been read so far: the separate debug file, and a sentence on
 * the names that are lacking because a part of the debugging data is. */
const char *binary_debug_path(const struct binary *binary);
const char *binary_debug_problem(const struct binary *binary);

/* NULL for this process's vdso. */
const char *binary_path(const struct binary *binary);
/* Empty if it has none. */
struct bytes binary_build_id(struct binary *binary);
/* The address of the code at an offset in the file, or NO_ADDRESS. */
uint64_t binary_address(const struct binary *binary, uint64_t offset);

/* Under the names that perf would choose, and with the entries of the PLT. */
const struct symbols *binary_symbols(struct binary *binary);
bool binary_has_lines(struct binary *binary);

/* Replaces the list: the inlined frames, innermost first, and then always the real one. */
void binary_frames_at(struct binary *binary, uint64_t address, binary_frame_list *frames);

/* How to find the caller from an address, or NULL. It lasts as long as the binary. */
const struct frame_rules *binary_rules_at(struct binary *binary, uint64_t address);

/* The start of the function around an address, by the unwinding tables, which stripping leaves in.
 * NO_ADDRESS if they do not tell. */
uint64_t binary_function_start(struct binary *binary, uint64_t address);
/* The code from an address to the end of its section; empty if there is none. */
struct bytes binary_code_at(const struct binary *binary, uint64_t address);
