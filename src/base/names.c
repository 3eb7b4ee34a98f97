#include "base/names.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 1 << 16 };

/* Returns a lasting copy of the text. Blocks start zeroed, so the copy ends in a NUL. */
static const char *store_text(struct names *names, const char *text, size_t size)
{
    if (size >= names->free_size) {
        names->free_size = size < BLOCK_BYTES ? BLOCK_BYTES : size + 1;
        names->free_at = allocate(names->free_size, 1);
        array_push(&names->blocks, names->free_at);
    }
    char *copy = memcpy(names->free_at, text, size);
    names->free_at += size + 1;
    names->free_size -= size + 1;
    return copy;
}

static inline name_id find_with_hash(const struct names *names, const char *text, size_t size,
                                     uint32_t hash)
{
    uint32_t step = 0;
    for (name_id name; (name = index_next(&names->index, hash, &step)) != NO_ID;) {
        const char *known = names_text(names, name);
        if (strncmp(known, text, size) == 0 && !known[size])
            return name;
    }
    return NO_NAME;
}

name_id names_find(const struct names *names, const char *text, size_t size)
{
    return find_with_hash(names, text, size, hash_bytes(text, size));
}

name_id names_add(struct names *names, const char *text, size_t size)
{
    size = size ? strnlen(text, size) : 0;
    if (!size)
        return NO_NAME;
    uint32_t hash = hash_bytes(text, size);
    name_id known = find_with_hash(names, text, size, hash);
    if (known)
        return known;
    const char *copy = store_text(names, text, size);
    array_push(&names->texts, copy);
    index_insert(&names->index, hash, (name_id)names->texts.count);
    return (name_id)names->texts.count;
}

void names_free(struct names *names)
{
    array_each (block, &names->blocks)
        free(*block);
    array_free(&names->blocks);
    array_free(&names->texts);
    index_free(&names->index);
    *names = (struct names){0};
}
