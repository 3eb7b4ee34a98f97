/* What `perf script` prints after a sample's event: frames, source lines and further fields. */
#pragma once

#include "load/perf/span.h"

#include <stdint.h>

/* The width to which perf pads addresses and most other numbers. */
enum { PERF_ADDRESS_WIDTH = 16 };

struct perf_frame {
    uint64_t address, offset; /* the offset counts from the symbol */
    struct span symbol, module;
    bool has_offset, inlined;
    size_t indent; /* the number of blanks before the address */
    bool aligned;  /* the address is padded to the width that perf gives it */
};

struct perf_source {
    struct span file;
    uint32_t line; /* 0 if unknown */
    bool inlined;
};

/* Parses one line of a stack. */
bool perf_parse_frame(const char *line, struct perf_frame *frame);

/* Finds the sampled instruction among the fields at the end of a sample's first line. */
bool perf_find_frame(const char *fields, struct perf_frame *frame);

/* Whether those fields are understood: they contain a frame, or are empty, or are only fields
 * that perf prints after a frame. */
bool perf_fields_are_known(const char *fields);

/* Parses the line that -F +srcline prints under a frame, such as "  main.c:12". */
bool perf_parse_source(const char *line, struct perf_source *source);

/* Whether the line only has fields that follow a stack: registers, branches, code, page sizes. */
bool perf_is_trailer(const char *line);
