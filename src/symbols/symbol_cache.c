#include "symbols/symbol_cache.h"

#include "base/array.h"
#include "base/memory.h"
#include "symbols/brief_name.h"

#include <stdlib.h>
#include <string.h>

struct cache_entry {
    bool open_was_tried, was_requested;
    struct binary *binary;
    struct symbols *listing;
};

struct symbol_cache {
    struct names keys, file_names;
    ARRAY(struct cache_entry) by_key;
    struct names mangled_names;
    ARRAY(char *) brief_names; /* by mangled name */
};

struct symbol_cache *symbol_cache_new(void)
{
    return allocate(1, sizeof(struct symbol_cache));
}

static void clear_entry(struct cache_entry *entry)
{
    if (entry->binary)
        binary_close(entry->binary);
    if (entry->listing)
        symbols_free(entry->listing);
    free(entry->listing);
    *entry = (struct cache_entry){0};
}

void symbol_cache_free(struct symbol_cache *cache)
{
    if (!cache)
        return;
    array_each (entry, &cache->by_key)
        clear_entry(entry);
    array_free(&cache->by_key);
    array_each (name, &cache->brief_names)
        free(*name);
    array_free(&cache->brief_names);
    names_free(&cache->mangled_names);
    names_free(&cache->keys);
    names_free(&cache->file_names);
    free(cache);
}

/* Finds or adds the entry for a key, and frees the key. */
static struct cache_entry *look_up(struct symbol_cache *cache, char *key)
{
    name_id at = names_add(&cache->keys, key, strlen(key));
    free(key);
    array_extend(&cache->by_key, (size_t)at + 1);
    cache->by_key.items[at].was_requested = true;
    return &cache->by_key.items[at];
}

struct binary *symbol_cache_binary(struct symbol_cache *cache, const char *path,
                                   const char *debug_path)
{
    struct cache_entry *entry =
        look_up(cache, path ? format_text("binary %s\n%s", path, debug_path ? debug_path : "")
                            : format_text("vdso"));
    if (!entry->open_was_tried)
        entry->binary = path ? binary_open(path, debug_path, &cache->file_names)
                             : binary_open_vdso(&cache->file_names);
    entry->open_was_tried = true;
    return entry->binary;
}

const char *symbol_cache_file_name(const struct symbol_cache *cache, name_id file)
{
    return names_text(&cache->file_names, file);
}

const char *symbol_cache_brief_name(struct symbol_cache *cache, const char *mangled)
{
    name_id at = names_add(&cache->mangled_names, mangled, strlen(mangled));
    array_extend(&cache->brief_names, (size_t)at + 1);
    if (!cache->brief_names.items[at])
        cache->brief_names.items[at] = demangle_briefly(mangled);
    return cache->brief_names.items[at];
}

struct symbols *symbol_cache_listing(struct symbol_cache *cache, const char *path, bool *is_new)
{
    struct cache_entry *entry = look_up(cache, format_text("listing %s", path));
    *is_new = !entry->listing;
    if (*is_new)
        entry->listing = allocate(1, sizeof *entry->listing);
    return entry->listing;
}

void symbol_cache_trim(struct symbol_cache *cache)
{
    array_each (entry, &cache->by_key) {
        if (!entry->was_requested)
            clear_entry(entry);
        entry->was_requested = false;
    }
}
