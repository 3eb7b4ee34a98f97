/* A program or library that was sampled. It maps an address to its function and to the calls that
 * are inlined there. Each table is read when it is first needed. Addresses are link-time
 * addresses. */
#pragma once

#include "base/array.h"
#include "base/bytes.h"
#include "base/names.h"
#include "symbols/symbols.h"

struct binary;

struct source_place {
    name_id file;  /* in the `file_names` that the binary was opened with; or NO_NAME */
    uint32_t line; /* 0 if it is unknown */
};

struct binary_frame {
    /* The names are not demangled, may be NULL, and live as long as the binary. `source_name` is
     * the name in DWARF. `name` is the same, except that the outermost frame prefers its symbol. */
    const char *name, *source_name;
    struct source_place place, definition; /* the current line, and where the function is defined */
};

typedef ARRAY(struct binary_frame) binary_frame_list;

/* Returns NULL unless the path is a linked ELF file. `debug_path` is one more place to look for its
 * debug file, or NULL. `file_names` must outlive the binary. */
struct binary *binary_open(const char *path, const char *debug_path, struct names *file_names);
/* Opens the vdso of this process. Returns NULL on failure. */
struct binary *binary_open_vdso(struct names *file_names);
void binary_close(struct binary *binary);

/* Makes the search for debug files also look under `root`, which must outlive the binary. */
void binary_set_root(struct binary *binary, const char *root);
/* The path of the separate debug file, and a sentence that says which debugging data is missing.
 * Each is NULL if there is none, and reflects only what has been read so far. */
const char *binary_debug_path(const struct binary *binary);
const char *binary_debug_problem(const struct binary *binary);

/* NULL for this process's vdso. */
const char *binary_path(const struct binary *binary);
/* Empty if the binary has no build id. */
struct bytes binary_build_id(struct binary *binary);
/* The address of the code at an offset in the file, or NO_ADDRESS. */
uint64_t binary_offset_to_address(const struct binary *binary, uint64_t offset);

/* The symbols, including PLT entries. If an address has several names, the one that perf prints is
 * used. */
const struct symbols *binary_symbols(struct binary *binary);
bool binary_has_lines(struct binary *binary);

/* Replaces the list with the frames at an address: the inlined calls, innermost first, and last the
 * function that holds them. There is always at least one frame. */
void binary_frames_at(struct binary *binary, uint64_t address, binary_frame_list *frames);

/* The unwinding rules at an address, or NULL. They last as long as the binary. */
const struct frame_rules *binary_rules_at(struct binary *binary, uint64_t address);

/* The start of the last function that begins at or before an address, or NO_ADDRESS. This uses the
 * unwinding tables, so it works on stripped files. */
uint64_t binary_function_start(struct binary *binary, uint64_t address);
/* The code from an address to the end of its section; empty if there is none. */
struct bytes binary_code_at(const struct binary *binary, uint64_t address);
