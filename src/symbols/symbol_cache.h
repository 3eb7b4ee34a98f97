/* Keeps binaries and kernel symbols from one load to the next. The runs of a series mostly use the
 * same ones, and reading them takes far longer than reading a short recording. */
#pragma once

#include "base/names.h"
#include "symbols/binary.h"
#include "symbols/symbols.h"

struct symbol_cache;

struct symbol_cache *symbol_cache_new(void);
void symbol_cache_free(struct symbol_cache *cache);

/* As binary_open, but the cache owns it. A NULL path is this process's vdso. */
struct binary *symbol_cache_binary(struct symbol_cache *cache, const char *path,
                                   const char *debug_path);
/* The text of a source file's name that a frame of one of these binaries refers to. */
const char *symbol_cache_file_name(const struct symbol_cache *cache, name_id file);

/* As demangle_briefly, but the cache owns the result. */
const char *symbol_cache_brief_name(struct symbol_cache *cache, const char *stored);

/* The table for a listing. If it is new, it is empty and the caller fills it. */
struct symbols *symbol_cache_listing(struct symbol_cache *cache, const char *path, bool *is_new);

/* Closes what was not asked for since the last call, so that memory does not grow with the runs. */
void symbol_cache_trim(struct symbol_cache *cache);
