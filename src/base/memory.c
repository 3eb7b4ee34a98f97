#include "base/memory.h"

#include <malloc.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HUGE_PAGE_BYTES = 2 << 20 };

/* By default glibc raises its mmap threshold whenever a large block is freed. Growing arrays then
 * move through the heap and leave holes, which can be a third of the peak memory. The fixed
 * threshold is above the size of a file's read buffers, because mapping and unmapping those for
 * each file would stall the other threads. */
void memory_set_up(void)
{
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
    mallopt(M_TRIM_THRESHOLD, 4 << 20);
}

/* Exits if the allocation failed, and asks for huge pages for a large block. Large tables are
 * accessed at random, so huge pages save most of their faults and TLB misses. */
static void *check_and_advise(void *block, size_t size)
{
    if (!block)
        out_of_memory();
    if (size >= HUGE_PAGE_BYTES) {
        /* The advice must cover the whole mapping. Otherwise the kernel splits it, and realloc can
         * no longer move it without copying. */
        size_t page_offset = (uintptr_t)block % (size_t)getpagesize();
        madvise((char *)block - page_offset, page_offset + size, MADV_HUGEPAGE);
    }
    return block;
}

void *allocate(size_t count, size_t size)
{
    return check_and_advise(calloc(count ? count : 1, size ? size : 1), count * size);
}

void *reallocate(void *block, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        out_of_memory();
    return check_and_advise(realloc(block, bytes ? bytes : 1), bytes);
}

void *duplicate(const void *block, size_t count, size_t size)
{
    void *copy = reallocate(NULL, count, size);
    return count ? memcpy(copy, block, count * size) : copy;
}

char *vformat_text(const char *format, va_list arguments)
{
    char *text;
    if (vasprintf(&text, format, arguments) < 0)
        out_of_memory();
    return text;
}

char *format_text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = vformat_text(format, arguments);
    va_end(arguments);
    return text;
}

FILE *text_stream_open(struct text_stream *stream)
{
    stream->out = open_memstream(&stream->text, &stream->size);
    if (!stream->out)
        out_of_memory();
    return stream->out;
}

char *text_stream_close(struct text_stream *stream)
{
    if (fclose(stream->out) != 0)
        out_of_memory();
    return stream->text;
}
