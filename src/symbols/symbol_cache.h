/* Keeps binaries and kernel symbols from one load to the next. The runs of a series mostly use the
 * same ones, and reading them takes far longer than reading a short recording. */
#pragma once

#include "base/names.h"
#include "symbols/binary.h"
#include "symbols/symbols.h"

struct symbol_cache;

struct symbol_cache *symbol_cache_new(void);
void symbol_cache_free(struct symbol_cache *cache);

/* Like binary_open, but the cache owns the binary. A NULL path means this process's vdso. */
struct binary *symbol_cache_binary(struct symbol_cache *cache, const char *path,
                                   const char *debug_path);
/* The path of a source file, given its id in a binary_frame from one of the cache's binaries. */
const char *symbol_cache_file_name(const struct symbol_cache *cache, name_id file);

/* As demangle_briefly, but the cache owns the result. */
const char *symbol_cache_brief_name(struct symbol_cache *cache, const char *mangled);

/* Returns the symbol table of a listing. If `is_new` gets set, the table is empty and the caller
 * must fill it. */
struct symbols *symbol_cache_listing(struct symbol_cache *cache, const char *path, bool *is_new);

/* Closes the binaries and listings that were not requested since the last trim, so that memory does
 * not grow with the number of runs. */
void symbol_cache_trim(struct symbol_cache *cache);
