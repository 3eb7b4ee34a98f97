#include "load/perf/perf_samples.h"

#include "base/index.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/scan.h"
#include "model/thread.h"
#include "symbols/demangle.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static name_id name_of(struct profile *profile, struct span span, const char *otherwise)
{
    return span.size ? profile_span(profile, span.at, span.size) : profile_name(profile, otherwise);
}

void perf_samples_begin(struct perf_samples *samples, const struct perf_header *header)
{
    samples->stack.count = 0;
    samples->sample = (struct perf_sample){
        .command = name_of(samples->profile, header->command, "[unknown]"),
        .event = name_of(samples->profile, header->event, "samples"),
        .thread = header->thread,
        .has_thread = header->has_thread,
        .has_period = header->has_period,
        .weight = header->has_period ? (double)header->period : 1,
    };
}

static name_id name_by_address(struct perf_samples *samples, const struct perf_call *call)
{
    /* Nothing ends a listing's last symbol, but it does not hold every library above it. */
    enum { LONGEST_OPEN_SYMBOL = 1 << 16 };
    struct profile *profile = samples->profile;
    const struct symbol *symbol = symbols_at(&samples->symbols, call->address);
    if (symbol &&
        (symbol->end != NO_ADDRESS || call->address - symbol->start < LONGEST_OPEN_SYMBOL)) {
        char *plain = demangle(samples->symbols.code.items[symbol->whole].name);
        name_id name = profile_name(profile, plain);
        free(plain);
        return name;
    }
    const char *module = call->module ? path_base(profile_text(profile, call->module)) : "unknown";
    return *module == '[' && ends_with(module, "]") ? profile_name(profile, module)
                                                    : profile_format(profile, "[%s]", module);
}

void perf_samples_push(struct perf_samples *samples, const struct perf_frame *frame)
{
    struct profile *profile = samples->profile;
    if (samples->stack.count >= LIMIT_DEPTH)
        profile_exceed(profile, "levels of nesting", LIMIT_DEPTH);
    struct perf_call call = {frame->address, .module = name_of(profile, frame->module, ""),
                             .inlined = frame->inlined};
    call.name = !frame->symbol.size || span_equals(frame->symbol, "[unknown]")
                    ? name_by_address(samples, &call)
                    : name_of(profile, frame->symbol, "");
    array_push(&samples->stack, call);
}

void perf_samples_place(struct perf_samples *samples, const struct perf_source *source)
{
    struct perf_call *call = &array_last(&samples->stack);
    call->inlined |= source->inlined;
    if (source->line)
        call->place = (struct place){name_of(samples->profile, source->file, ""), source->line};
}

static const char *unit_of(const char *event, bool has_period)
{
    if (!has_period)
        return "samples";
    struct span base = {event, strcspn(event, ":/")};
    if (span_equals(base, "cpu-clock") || span_equals(base, "task-clock"))
        return "nanoseconds";
    return span_equals(base, "cycles") || span_equals(base, "cpu-cycles") ? "cycles" : "events";
}

static uint32_t metric_of(struct perf_samples *samples, const struct perf_sample *sample)
{
    uint32_t metric = map_get(&samples->metrics, sample->event);
    if (metric == NO_ID) {
        const char *name = profile_text(samples->profile, sample->event);
        metric = profile_add_metric(
            samples->profile,
            (struct metric){.name = name, .unit = unit_of(name, sample->has_period)});
        map_put(&samples->metrics, sample->event, metric);
    }
    return metric;
}

static uint32_t thread_of(struct perf_samples *samples, const struct perf_sample *sample)
{
    uint64_t key = (uint64_t)(sample->has_thread ? sample->thread : INT64_MIN);
    uint32_t thread = map_get(&samples->threads, key);
    if (thread == NO_ID) {
        struct profile *profile = samples->profile;
        struct thread identity = thread_unknown();
        if (sample->has_thread) {
            identity.number = sample->thread;
            identity.command = profile_text(profile, sample->command);
        }
        thread = profile_add_thread(profile, identity);
        map_put(&samples->threads, key, thread);
    }
    return thread;
}

static uint32_t enter_call(struct perf_samples *samples, uint32_t parent,
                           const struct perf_call *call, struct place site)
{
    uint32_t procedure = profile_procedure(
        samples->profile, (struct procedure){.name = call->name, .module = call->module});
    array_extend(&samples->files, (size_t)procedure + 1);
    if (!samples->files.items[procedure])
        samples->files.items[procedure] = call->place.file;
    return merger_child(&samples->merger,
                        (struct scope){parent, call->inlined ? KIND_INLINED : KIND_PROCEDURE,
                                       procedure, .place = site});
}

static uint32_t enter_stack(struct perf_samples *samples)
{
    /* A command is no procedure, even if one has its name. */
    struct procedure command = {.name = samples->sample.command, .variant = KIND_ENTRY};
    uint32_t node = merger_child(
        &samples->merger,
        (struct scope){0, KIND_ENTRY, .procedure = profile_procedure(samples->profile, command)});

    struct perf_call caller = {0};
    for (size_t at = samples->stack.count; at--;) {
        struct perf_call call = samples->stack.items[at];
        /* perf prints no module for inlined code, but repeats the address of the frame it is in. */
        if (call.inlined && !call.module && call.address == caller.address)
            call.module = caller.module;
        node = enter_call(samples, node, &call, caller.place);
        caller = call;
    }
    if (caller.place.line)
        node =
            merger_child(&samples->merger, (struct scope){node, KIND_LINE, .place = caller.place});
    return node;
}

void perf_samples_add(struct perf_samples *samples)
{
    const struct perf_sample *sample = &samples->sample;
    if (!samples->count++)
        samples->first_command = sample->command;
    samples->has_several_commands |= sample->command != samples->first_command;
    merger_charge(&samples->merger, thread_of(samples, sample), enter_stack(samples),
                  metric_of(samples, sample), sample->weight);
}

void perf_samples_commit(struct perf_samples *samples)
{
    struct profile *profile = samples->profile;
    /* Only now, since the file is no part of a frame's identity. */
    for (size_t procedure = 0; procedure < samples->files.count; procedure++)
        profile->procedures.items[procedure].place.file = samples->files.items[procedure];
    if (!samples->has_several_commands)
        profile->title = profile_text(profile, samples->first_command);
    profile_fact(profile, "perf", "samples", "%" PRIu64, samples->count);
    merger_commit(&samples->merger);
}

void perf_samples_free(struct perf_samples *samples)
{
    merger_free(&samples->merger);
    symbols_free(&samples->symbols);
    array_free(&samples->stack);
    map_free(&samples->metrics);
    map_free(&samples->threads);
    array_free(&samples->files);
}
