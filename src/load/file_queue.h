/* Hands the files of a run to a loader in order, while other threads prepare the next ones. Only
 * the loader's thread touches the profile, so the result does not depend on the number of
 * threads. */
#pragma once

#include "load/loader.h"

/* Work that needs only one file, such as parsing it. Result buffers start zeroed, and are reused
 * for later files without being cleared. */
struct preparation {
    size_t result_size;
    /* May run on any thread. It reads only the input and the context, and reports a failure in the
     * input's error. */
    void (*prepare)(void *result, struct input *input, const void *context);
    void (*release)(void *result); /* frees what a buffer holds, once at the end; may be NULL */
    const void *context;
    const char *phase; /* shown with the progress; NULL means "reading" */
    /* The first file's preparation ends before any other begins, so it may change the context. */
    bool prepares_first_alone;
};

/* If `preparation` is NULL, the other threads only read and decompress small files. */
struct file_queue *file_queue_open(const struct load *load, const struct preparation *preparation);

/* Returns the next file, or NULL at the end or once the load has failed. A file whose preparation
 * failed is returned too, because the loader may find an earlier error in the part that was
 * prepared. The following call, or file_queue_close, then reports the failure. */
struct input *file_queue_next(struct file_queue *queue);
/* The index in load->inputs, and the result buffer, of the file that file_queue_next returned
 * last. */
size_t file_queue_position(const struct file_queue *queue);
void *file_queue_result(const struct file_queue *queue);

/* Frees the queue. Returns false if the load has failed. */
bool file_queue_close(struct file_queue *queue);
