#include "base/pool.h"

#include "base/array.h"
#include "base/memory.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>

enum {
    DEFAULT_MAX_THREADS = 8, /* login nodes are shared, and one thread builds the tree anyway */
    MAX_THREADS = 64,
    TASKS_PER_THREAD = 3,
};

struct queue_entry {
    void *task;
    bool is_done;
};

struct pool {
    struct pool_work work;
    ARRAY(pthread_t) workers;
    struct queue_entry *entries; /* a ring */
    size_t entry_count;

    pthread_mutex_t lock;
    pthread_cond_t has_work, has_result;
    size_t submitted, started, returned; /* how many tasks have reached each stage */
    bool is_closing;
};

unsigned pool_thread_count(unsigned jobs)
{
    if (jobs)
        return jobs < MAX_THREADS ? jobs : MAX_THREADS;
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0 ||
        CPU_COUNT(&allowed) > DEFAULT_MAX_THREADS)
        return DEFAULT_MAX_THREADS;
    return (unsigned)CPU_COUNT(&allowed);
}

static struct queue_entry *entry_for_task(const struct pool *pool, size_t task)
{
    return &pool->entries[task % pool->entry_count];
}

/* Runs the next task, or waits on the condition if there is none. The caller holds the lock, which
 * is released during the run or the wait. */
static void run_or_wait(struct pool *pool, pthread_cond_t *condition)
{
    if (pool->started == pool->submitted) {
        pthread_cond_wait(condition, &pool->lock);
        return;
    }
    struct queue_entry *entry = entry_for_task(pool, pool->started++);
    pthread_mutex_unlock(&pool->lock);
    pool->work.run(entry->task, pool->work.context);
    pthread_mutex_lock(&pool->lock);
    entry->is_done = true;
    pthread_cond_signal(&pool->has_result);
}

static void *run_worker(void *state)
{
    struct pool *pool = state;
    pthread_mutex_lock(&pool->lock);
    while (!pool->is_closing)
        run_or_wait(pool, &pool->has_work);
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

struct pool *pool_new(unsigned threads, struct pool_work work)
{
    struct pool *pool = allocate(1, sizeof *pool);
    pool->work = work;
    pool->entry_count = (size_t)threads * TASKS_PER_THREAD;
    pool->entries = allocate(pool->entry_count, sizeof *pool->entries);
    for (size_t i = 0; i < pool->entry_count; i++)
        pool->entries[i].task = allocate(1, work.task_size);
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->has_work, NULL);
    pthread_cond_init(&pool->has_result, NULL);

    /* Workers inherit the mask, which leaves signals to the thread that owns the terminal. */
    sigset_t blocked;
    sigset_t old_mask;
    sigfillset(&blocked);
    /* A truncated mapped file raises SIGBUS, which is fatal if it is blocked. */
    sigdelset(&blocked, SIGBUS);
    pthread_sigmask(SIG_SETMASK, &blocked, &old_mask);
    pthread_t worker;
    while (pool->workers.count + 1 < threads &&
           pthread_create(&worker, NULL, run_worker, pool) == 0)
        array_push(&pool->workers, worker);
    pthread_sigmask(SIG_SETMASK, &old_mask, NULL);
    return pool;
}

void pool_free(struct pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->is_closing = true;
    pthread_cond_broadcast(&pool->has_work);
    pthread_mutex_unlock(&pool->lock);
    array_each (worker, &pool->workers)
        pthread_join(*worker, NULL);

    for (size_t i = 0; i < pool->entry_count; i++) {
        pool->work.release(pool->entries[i].task);
        free(pool->entries[i].task);
    }
    pthread_cond_destroy(&pool->has_result);
    pthread_cond_destroy(&pool->has_work);
    pthread_mutex_destroy(&pool->lock);
    array_free(&pool->workers);
    free(pool->entries);
    free(pool);
}

void *pool_unused_task(struct pool *pool)
{
    bool is_full = pool->submitted - pool->returned == pool->entry_count;
    return is_full ? NULL : entry_for_task(pool, pool->submitted)->task;
}

void pool_submit(struct pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    entry_for_task(pool, pool->submitted++)->is_done = false;
    pthread_cond_signal(&pool->has_work);
    pthread_mutex_unlock(&pool->lock);
}

void *pool_wait_result(struct pool *pool)
{
    if (pool->returned == pool->submitted)
        return NULL;
    struct queue_entry *entry = entry_for_task(pool, pool->returned++);
    pthread_mutex_lock(&pool->lock);
    while (!entry->is_done)
        run_or_wait(pool, &pool->has_result);
    pthread_mutex_unlock(&pool->lock);
    return entry->task;
}
