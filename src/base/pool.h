/* Threads that work on tasks, and hand them back in the order in which they were given.
 * One thread calls these functions, and works too rather than wait. */
#pragma once

#include <stddef.h>

/* A task's memory starts zeroed, and is used again for later tasks as it was left. */
struct pool_work {
    size_t task_size;
    void (*run)(void *task, const void *context); /* on any thread */
    void (*release)(void *task);
    const void *context;
};

/* `jobs` as the user gave it, 0 being as many as this process may use, within reason. */
unsigned pool_size_for(unsigned jobs);

struct pool *pool_new(unsigned threads, struct pool_work work);
void pool_free(struct pool *pool);

/* A task to fill and then submit, or NULL while enough are under way. */
void *pool_vacant(struct pool *pool);
void pool_submit(struct pool *pool);

/* The oldest task, done, or NULL if there is none. It is valid until pool_vacant is called. */
void *pool_take(struct pool *pool);
