/* Writes a log from a thread of its own, so that neither a slow disk nor reading a program's
 * debugging data holds up sampling. Sites are stored with their names, which therefore outlast a
 * rebuild of the program. */
#pragma once

#include "base/protobuf.h"

#include <string.h>

struct log_writer;

/* The file stays the caller's. NULL, with errno, if no thread can be started. */
struct log_writer *log_writer_open(int file);
/* Writes what is left, and the ending. Returns the errno of the first write that failed, or 0. */
int log_writer_close(struct log_writer *writer);

/* Both return the new one's number. `readable_path` is where the file can be opened, or NULL. */
uint32_t log_add_module(struct log_writer *writer, const char *path, const char *readable_path);
/* A site without a module has a name, and any other has none. */
uint32_t log_add_site(struct log_writer *writer, uint32_t module, uint64_t address,
                      const char *name);
/* Empties `content`. */
void log_add_record(struct log_writer *writer, unsigned kind, wire_buffer *content);

/* Hands over what was added, unless the thread is still busy. */
void log_flush(struct log_writer *writer);
/* Waits until what was handed over has been written. */
void log_await(struct log_writer *writer);

static inline void log_put_text(wire_buffer *content, unsigned field, const char *text)
{
    if (text && *text)
        wire_put_bytes(content, field, text, strlen(text));
}
