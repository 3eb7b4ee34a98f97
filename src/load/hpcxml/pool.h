/* Threads that parse pieces, and hand them back in the order in which they were given.
 * One thread calls these functions, and parses too rather than wait. */
#pragma once

#include "load/hpcxml/piece.h"

/* `jobs` as the user gave it, 0 being as many as this process may use, within reason. */
unsigned pool_size_for(unsigned jobs);

struct pool *pool_new(unsigned threads, const struct piece_context *context);
void pool_free(struct pool *pool);

/* A piece to fill and then submit, or NULL while enough are under way. */
struct piece *pool_vacant(struct pool *pool);
void pool_submit(struct pool *pool);

/* The oldest piece, parsed, or NULL if there is none. It is valid until pool_vacant is called. */
const struct piece *pool_take(struct pool *pool);
