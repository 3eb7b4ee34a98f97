/* The strings, mappings, functions and locations of a pprof file that is being written. */
#pragma once

#include "base/array.h"
#include "base/index.h"
#include "base/memory.h"
#include "base/protobuf.h"
#include "model/profile.h"

struct pprof_code;

/* Each message is appended to `out` when it is first needed. */
struct pprof_code *pprof_code_new(const struct profile *profile, wire_buffer *out);
void pprof_code_free(struct pprof_code *code);

/* Returns the index of a string in the file's string table, adding it if it is new. NULL gives
 * 0. */
uint32_t pprof_string(struct pprof_code *code, const char *text);

/* Appends to `ids` the location ids of the stack that ends in the scope, innermost first. */
void pprof_add_stack(struct pprof_code *code, uint32_t scope, wire_buffer *ids);

/* The position of a value in one of the tables of load/pprof/fields.h, or the table's size if it
 * lacks the value. */
#define POSITION_IN(table, value) pprof_position_in(table, COUNT_OF(table), value)
size_t pprof_position_in(const unsigned *table, size_t count, unsigned value);

/* Adds a mapping that is named after the title. pprof treats the first mapping as the main program,
 * so call this before adding any stack. */
void pprof_add_main_mapping(struct pprof_code *code, const char *title);
