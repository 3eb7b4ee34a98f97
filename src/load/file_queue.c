#include "load/file_queue.h"

#include "base/error.h"
#include "base/input.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/pool.h"
#include "base/progress.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_PRELOADED_BYTES = 4 << 20,
    /* Larger files are prepared by the loader's thread, which can show progress. */
    MAX_PREPARED_BYTES = 32 << 20,
    /* A thread needs only one file descriptor. The margin leaves enough for the loader. */
    DESCRIPTORS_PER_THREAD = 16,
};

struct task {
    struct input *input;
    const struct preparation *preparation;
    void *result;
    struct error error;
    bool is_prepared;
};

struct file_queue {
    const struct load *load;
    struct preparation preparation;
    struct pool *pool;
    size_t submitted, returned; /* files given to the pool, and files given to the loader */
    struct task *current;
    struct progress progress; /* scales the current file's progress to that of all files */
};

/* Reads a small file into memory. Errors are dropped, since the loader will meet and report
 * them. */
static void preload(void *result, struct input *input, const void *context)
{
    (void)result;
    const struct load *load = context;
    if (load->input_count == 1 || !input->is_regular_file ||
        input->file_size > MAX_PRELOADED_BYTES || input_preload(input, MAX_PRELOADED_BYTES))
        return;
    input_close(input);
    input->error->text[0] = '\0';
}

static void prepare_task(struct task *task, const struct progress *progress)
{
    task->error.text[0] = '\0';
    task->input->error = &task->error;
    task->input->progress = progress;
    task->preparation->prepare(task->result, task->input, task->preparation->context);
    task->is_prepared = true;
}

/* Prepares a file on a pool thread. A file is left to the loader's thread if it is large, or if
 * the run has no other. So is a pipe, because a pool thread could stay blocked on one after the
 * load has failed. */
static void prepare_early(void *state, const void *context)
{
    struct task *task = state;
    const struct load *load = context;
    const struct input *input = task->input;
    if (load->input_count > 1 && input->file_size <= MAX_PREPARED_BYTES &&
        (input->is_regular_file || (strcmp(input->path, "-") != 0 && path_is_regular(input->path))))
        prepare_task(task, NULL);
}

static void release_task(void *state)
{
    struct task *task = state;
    if (task->result && task->preparation->release)
        task->preparation->release(task->result);
    free(task->result);
}

static bool report_progress(void *state, const char *phase, double fraction)
{
    const struct file_queue *queue = state;
    size_t count = queue->load->input_count;
    phase = queue->preparation.phase ? queue->preparation.phase : phase;
    if (count > 1)
        fraction = ((double)queue->returned - 1 + (fraction > 0 ? fraction : 0)) / (double)count;
    const struct progress *overall = queue->load->options->progress;
    return !overall || overall->report(overall->state, phase, fraction);
}

static unsigned count_threads(const struct load *load)
{
    size_t max = (size_t)getdtablesize() / DESCRIPTORS_PER_THREAD;
    max = max < load->input_count ? max : load->input_count;
    unsigned wanted = pool_thread_count(load->options->jobs);
    return wanted < max ? wanted : max ? (unsigned)max : 1;
}

struct file_queue *file_queue_open(const struct load *load, const struct preparation *preparation)
{
    struct file_queue *queue = allocate(1, sizeof *queue);
    *queue = (struct file_queue){
        load,
        preparation ? *preparation : (struct preparation){.prepare = preload, .context = load},
        pool_new(count_threads(load),
                 (struct pool_work){sizeof(struct task), prepare_early, release_task, load}),
        .progress = {report_progress, .state = queue}};
    return queue;
}

static void finish_current_file(struct file_queue *queue)
{
    struct task *task = queue->current;
    queue->current = NULL;
    if (task && failed(&task->error))
        fail(queue->load->error, "%s", task->error.text);
    if (task && task->input->is_regular_file)
        input_close(task->input);
}

struct input *file_queue_next(struct file_queue *queue)
{
    const struct load *load = queue->load;
    finish_current_file(queue);
    if (failed(load->error) || queue->returned == load->input_count)
        return NULL;
    size_t end =
        queue->preparation.prepares_first_alone && !queue->returned ? 1 : load->input_count;
    for (struct task *task; queue->submitted < end && (task = pool_unused_task(queue->pool));) {
        task->input = &load->inputs[queue->submitted++];
        task->preparation = &queue->preparation;
        task->result = task->result ? task->result : allocate(1, queue->preparation.result_size);
        task->is_prepared = false;
        pool_submit(queue->pool);
    }
    struct task *task = pool_wait_result(queue->pool);
    queue->returned++;
    if (!progress_report(&queue->progress, "reading", -1, load->error))
        return NULL;
    if (!task->is_prepared)
        prepare_task(task, &queue->progress);
    task->input->error = load->error;
    task->input->progress = &queue->progress;
    queue->current = task;
    return task->input;
}

size_t file_queue_position(const struct file_queue *queue)
{
    return queue->returned - 1;
}

void *file_queue_result(const struct file_queue *queue)
{
    return queue->current->result;
}

bool file_queue_close(struct file_queue *queue)
{
    const struct load *load = queue->load;
    finish_current_file(queue);
    pool_free(queue->pool);
    for (size_t i = 0; i < queue->submitted; i++) {
        load->inputs[i].error = load->error;
        load->inputs[i].progress = load->options->progress;
    }
    free(queue);
    return !failed(load->error);
}
