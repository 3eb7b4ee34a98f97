/* The three kinds of line that `perf script` prints. Any of their fields can be switched off. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A part of a line. One that is not there has size 0. */
struct span {
    const char *at;
    size_t size;
};

/* How much of a header is there: the less, the more other text looks like one. */
enum perf_shape { PERF_NO_HEADER, PERF_BARE, PERF_WITH_EVENT, PERF_WITH_TIME };

struct perf_header {
    enum perf_shape shape;
    struct span command, event;
    bool has_thread, has_period;
    int64_t thread;
    uint64_t period;
    const char *frame; /* the rest of the line, unless that is a tracepoint's arguments */
};

struct perf_frame {
    uint64_t address;
    struct span symbol, module;
    bool inlined;
    size_t indent;
    bool aligned; /* the address is padded to the width that perf gives it */
};

struct perf_source {
    struct span file;
    uint32_t line; /* 0 if unknown */
    bool inlined;
};

bool perf_parse_header(const char *line, struct perf_header *header);
bool perf_parse_frame(const char *line, struct perf_frame *frame);
bool perf_parse_source(const char *line, struct perf_source *source);

bool span_equals(struct span span, const char *text);
