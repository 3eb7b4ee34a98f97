/* The files of a run, one after the other, while other threads prepare those that come next.
 * Only the loader's thread touches the profile, so the number of threads changes no result. */
#pragma once

#include "load/loader.h"

/* What can be done with a file alone. A result starts zeroed, and is reused as it was left. */
struct preparation {
    size_t result_size;
    /* On any thread. It reads nothing but the input and the context, and fails through the input.
     */
    void (*prepare)(void *result, struct input *input, const void *context);
    void (*release)(void *result); /* may be NULL */
    const void *context;
    const char *phase; /* for the progress; NULL is "reading" */
    bool starts_alone; /* the first file is done before any other begins, and may change the context
                        */
};

/* Without a preparation, small files are read and unpacked ahead. */
struct file_queue *file_queue_open(const struct load *load, const struct preparation *preparation);

/* NULL at the end, or once the load has failed. If its preparation failed, that is told only at the
 * next call, since what was prepared until then may hold an earlier fault. */
struct input *file_queue_next(struct file_queue *queue);
/* Of the file that was handed out last. */
size_t file_queue_position(const struct file_queue *queue);
void *file_queue_result(const struct file_queue *queue);

/* False if the load has failed. */
bool file_queue_close(struct file_queue *queue);
