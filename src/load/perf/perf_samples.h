/* Turns the samples of `perf script` into a tree, one at a time. */
#pragma once

#include "base/array.h"
#include "load/perf/perf_syntax.h"
#include "model/merger.h"
#include "model/profile.h"
#include "symbols/symbols.h"

struct perf_sample {
    name_id command, event;
    int64_t thread;
    bool has_thread, has_period;
    double weight;
};

struct perf_call {
    uint64_t address;
    name_id name, module;
    struct place place;
    bool inlined;
};

/* Set both `profile` and the merger's, and leave the rest zero. */
struct perf_samples {
    struct profile *profile;
    struct merger merger;
    struct symbols symbols;

    struct perf_sample sample;
    ARRAY(struct perf_call) stack; /* innermost first */

    struct map metrics, threads;
    id_list files; /* by procedure: the first that was named for it */
    uint64_t count;
    name_id first_command;
    bool has_several_commands;
};

/* Starts a sample with no frames. One that was not added is dropped. */
void perf_samples_begin(struct perf_samples *samples, const struct perf_header *header);
void perf_samples_push(struct perf_samples *samples, const struct perf_frame *frame);
/* Tells more about the frame that was pushed last. */
void perf_samples_place(struct perf_samples *samples, const struct perf_source *source);
void perf_samples_add(struct perf_samples *samples);

void perf_samples_commit(struct perf_samples *samples);
void perf_samples_free(struct perf_samples *samples);
