/* A pool of threads that run tasks and hand them back in the order of submission. Only one thread
 * may call these functions. While it waits for a result, it runs tasks too. */
#pragma once

#include <stddef.h>

/* A task's memory starts zeroed, and is reused for later tasks without being cleared. */
struct pool_work {
    size_t task_size;
    void (*run)(void *task, const void *context); /* on any thread */
    void (*release)(void *task); /* called by pool_free for each task, to free what the task owns */
    const void *context;
};

/* Returns the number of threads to use for --jobs=`jobs`. If `jobs` is 0, that is the number of
 * usable CPUs, up to a small limit. */
unsigned pool_thread_count(unsigned jobs);

/* `threads` includes the calling thread. */
struct pool *pool_new(unsigned threads, struct pool_work work);
/* Waits for the running tasks. Those that have not started are never run. */
void pool_free(struct pool *pool);

/* Returns a task to fill, or NULL if the queue is full. pool_submit then queues that task. */
void *pool_unused_task(struct pool *pool);
void pool_submit(struct pool *pool);

/* Waits for the oldest task and returns it, or NULL if there is none. The task is valid until
 * pool_unused_task is called. */
void *pool_wait_result(struct pool *pool);
