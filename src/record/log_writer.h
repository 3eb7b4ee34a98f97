/* Writes a log from a thread of its own, so that neither a slow disk nor reading a program's
 * debugging data holds up sampling. Sites are stored with their names, which therefore outlast a
 * rebuild of the program. */
#pragma once

#include "base/protobuf.h"

#include <string.h>

struct log_writer;

/* The caller closes the file. Returns NULL and sets errno if the thread cannot be started. */
struct log_writer *log_writer_open(int file);
/* Writes what is left and the end marker. Returns the errno of the first failed write, or 0. */
int log_writer_close(struct log_writer *writer);

/* Returns the log's number for the new module. `readable_path` is where the file can be opened now,
 * or NULL. */
uint32_t log_add_module(struct log_writer *writer, const char *path, const char *readable_path);
/* Returns the log's number for the new site. `module` is a number from log_add_module, whose
 * binary names the site; or it is 0, and then `name` does. */
uint32_t log_add_site(struct log_writer *writer, uint32_t module, uint64_t address,
                      const char *name);
/* Adds a record of a kind from `enum log_record`, and empties `content`. */
void log_add_record(struct log_writer *writer, unsigned kind, wire_buffer *content);

/* Passes the added records to the writing thread, unless that is still busy. */
void log_flush(struct log_writer *writer);
/* Waits until the records that were passed on have been written. */
void log_await(struct log_writer *writer);

static inline void log_put_text(wire_buffer *content, unsigned field, const char *text)
{
    if (text && *text)
        wire_put_bytes(content, field, text, strlen(text));
}
