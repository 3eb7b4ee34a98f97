/* Allocation that either succeeds or ends the program. */
#pragma once

#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

#define COUNT_OF(fixed_array) (sizeof(fixed_array) / sizeof *(fixed_array))
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

/* Defined by the program that links this library, because only it can restore the terminal. */
_Noreturn void out_of_memory(void);

/* Makes malloc return large blocks to the system when they are freed. Call it at start-up. */
void memory_set_up(void);

/* These never return NULL, even for no elements. `allocate` zeroes the memory. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void *reallocate(void *block, size_t count, size_t size) __attribute__((returns_nonnull));
void *duplicate(const void *block, size_t count, size_t size) __attribute__((returns_nonnull));

/* Like sprintf, but these return a new string for the caller to free. */
char *format_text(const char *format, ...) PRINTF_LIKE(1, 2) __attribute__((returns_nonnull));
char *vformat_text(const char *format, va_list arguments) PRINTF_LIKE(1, 0);

/* A string that is written through a FILE. The struct must not move while the stream is open. */
struct text_stream {
    FILE *out;
    char *text;
    size_t size;
};

FILE *text_stream_open(struct text_stream *stream);
/* Returns the string, for the caller to free. */
char *text_stream_close(struct text_stream *stream);
