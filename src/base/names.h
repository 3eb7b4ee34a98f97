/* String interning: equal text gets one number, and the text never moves. */
#pragma once

#include "base/array.h"
#include "base/index.h"

typedef uint32_t name_id;
enum { NO_NAME = 0 }; /* the empty string */

/* A zeroed table is ready for use. */
struct names {
    ARRAY(const char *) texts; /* by id minus 1 */
    ARRAY(char *) blocks;      /* the memory that holds the texts */
    char *free_at;             /* the unused space in the last block */
    size_t free_size;
    struct index index;
};

/* Finds or adds a text, which ends after `size` bytes or at a NUL, whichever comes first. */
name_id names_add(struct names *names, const char *text, size_t size);
/* Returns NO_NAME if these `size` bytes were never added. */
name_id names_find(const struct names *names, const char *text, size_t size);
void names_free(struct names *names);

static inline const char *names_text(const struct names *names, name_id name)
{
    return name ? names->texts.items[name - 1] : "";
}

/* One more than the highest id, for sizing a table by name. */
static inline size_t names_id_limit(const struct names *names)
{
    return names->texts.count + 1;
}
