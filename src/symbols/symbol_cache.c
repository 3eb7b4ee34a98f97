#include "symbols/symbol_cache.h"

#include "base/array.h"
#include "base/memory.h"
#include "symbols/brief_name.h"

#include <stdlib.h>
#include <string.h>

struct cached {
    bool is_read, is_used;
    struct binary *binary;
    struct symbols *listing;
};

struct symbol_cache {
    struct names keys, file_names;
    ARRAY(struct cached) by_key;
    struct names stored_names;
    ARRAY(char *) brief_names; /* by the stored name */
};

struct symbol_cache *symbol_cache_new(void)
{
    return allocate(1, sizeof(struct symbol_cache));
}

static void forget(struct cached *cached)
{
    if (cached->binary)
        binary_close(cached->binary);
    if (cached->listing)
        symbols_free(cached->listing);
    free(cached->listing);
    *cached = (struct cached){0};
}

void symbol_cache_free(struct symbol_cache *cache)
{
    if (!cache)
        return;
    array_each (cached, &cache->by_key)
        forget(cached);
    array_free(&cache->by_key);
    array_each (name, &cache->brief_names)
        free(*name);
    array_free(&cache->brief_names);
    names_free(&cache->stored_names);
    names_free(&cache->keys);
    names_free(&cache->file_names);
    free(cache);
}

/* Frees the key. */
static struct cached *look_up(struct symbol_cache *cache, char *key)
{
    name_id at = names_add(&cache->keys, key, strlen(key));
    free(key);
    array_extend(&cache->by_key, (size_t)at + 1);
    cache->by_key.items[at].is_used = true;
    return &cache->by_key.items[at];
}

struct binary *symbol_cache_binary(struct symbol_cache *cache, const char *path,
                                   const char *debug_path)
{
    struct cached *cached =
        look_up(cache, path ? format_text("binary %s\n%s", path, debug_path ? debug_path : "")
                            : format_text("vdso"));
    if (!cached->is_read)
        cached->binary = path ? binary_open(path, debug_path, &cache->file_names)
                              : binary_open_vdso(&cache->file_names);
    cached->is_read = true;
    return cached->binary;
}

const char *symbol_cache_file_name(const struct symbol_cache *cache, name_id file)
{
    return names_text(&cache->file_names, file);
}

const char *symbol_cache_brief_name(struct symbol_cache *cache, const char *stored)
{
    name_id at = names_add(&cache->stored_names, stored, strlen(stored));
    array_extend(&cache->brief_names, (size_t)at + 1);
    if (!cache->brief_names.items[at])
        cache->brief_names.items[at] = demangle_briefly(stored);
    return cache->brief_names.items[at];
}

struct symbols *symbol_cache_listing(struct symbol_cache *cache, const char *path, bool *is_new)
{
    struct cached *cached = look_up(cache, format_text("listing %s", path));
    *is_new = !cached->listing;
    if (*is_new)
        cached->listing = allocate(1, sizeof *cached->listing);
    return cached->listing;
}

void symbol_cache_trim(struct symbol_cache *cache)
{
    array_each (cached, &cache->by_key) {
        if (!cached->is_used)
            forget(cached);
        cached->is_used = false;
    }
}
