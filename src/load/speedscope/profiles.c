#include "load/speedscope/profiles.h"

#include "base/array.h"
#include "base/error.h"
#include "base/index.h"
#include "base/memory.h"
#include "base/scan.h"
#include "load/json_scan.h"
#include "load/python_package.h"
#include "model/merger.h"
#include "model/profile.h"
#include "model/unit.h"

#include <math.h>
#include <string.h>

static void read_frames(struct document *document, struct stack_builder *builder)
{
    struct json_scan *json = &builder->json;
    for (builder_enter_array(builder); json_element(json);) {
        struct document_frame frame = {0};
        for (bool is_object = json_enter_object(json); is_object && json_member(json);) {
            if (json_key_is(json, "name")) {
                frame.name = builder_read_name(builder);
            } else if (json_key_is(json, "file")) {
                frame.file = builder_read_name(builder);
            } else if (json_key_is(json, "line")) {
                double line = builder_read_number(builder);
                frame.line = line > 0 && line <= UINT32_MAX ? (uint32_t)line : 0;
            } else {
                json_skip(json);
            }
        }
        array_push(&document->frames, frame);
    }
    document->has_all_frames = json_is_valid(json);
}

static void read_events(struct document_profile *profile, struct stack_builder *builder)
{
    struct json_scan *json = &builder->json;
    for (builder_enter_array(builder); json_element(json);) {
        struct document_event event = {NAN, NAN, false};
        char type = '\0';
        for (bool is_object = json_enter_object(json); is_object && json_member(json);) {
            if (json_key_is(json, "at"))
                event.at = builder_read_number(builder);
            else if (json_key_is(json, "frame"))
                event.frame = builder_read_number(builder);
            else if (!json_key_is(json, "type"))
                json_skip(json);
            else if (json_scalar(json) && json->size == 1)
                type = *json->text;
        }
        if (json_is_valid(json) && (isnan(event.at) || (type != 'O' && type != 'C')))
            json_fail(json, "an event needs a time and the type O or C");
        event.opens = type == 'O';
        if (json_is_valid(json))
            array_push(&profile->events, event);
    }
}

static void read_profile(struct document_profile *profile, struct stack_builder *builder)
{
    struct json_scan *json = &builder->json;
    for (bool is_object = json_enter_object(json); is_object && json_member(json);) {
        if (json_key_is(json, "name")) {
            profile->name = builder_read_name(builder);
        } else if (json_key_is(json, "type")) {
            profile->type = builder_read_name(builder);
        } else if (json_key_is(json, "unit")) {
            profile->unit = builder_read_name(builder);
        } else if (json_key_is(json, "endValue")) {
            profile->end = builder_read_number(builder);
        } else if (json_key_is(json, "weights")) {
            builder_read_numbers(builder, &profile->weights);
        } else if (json_key_is(json, "events")) {
            read_events(profile, builder);
        } else if (json_key_is(json, "samples")) {
            for (builder_enter_array(builder); json_element(json);) {
                builder_read_numbers(builder, &profile->frames);
                array_push(&profile->sample_ends, profile->frames.count);
            }
        } else {
            json_skip(json);
        }
    }
}

bool speedscope_read_member(struct document *document, struct stack_builder *builder)
{
    struct json_scan *json = &builder->json;
    if (json_key_is(json, "exporter")) {
        document->exporter = builder_read_name(builder);
    } else if (json_key_is(json, "profiles")) {
        for (builder_enter_array(builder); json_element(json);) {
            array_push(&document->profiles, (struct document_profile){.end = NAN});
            read_profile(&array_last(&document->profiles), builder);
            array_last(&document->profiles).is_truncated = !json_is_valid(json);
        }
    } else if (json_key_is(json, "shared")) {
        for (bool is_object = json_enter_object(json); is_object && json_member(json);) {
            if (json_key_is(json, "frames"))
                read_frames(document, builder);
            else
                json_skip(json);
        }
    } else {
        return false;
    }
    return true;
}

static void free_profile(struct document_profile *profile)
{
    array_free(&profile->frames);
    array_free(&profile->sample_ends);
    array_free(&profile->weights);
    array_free(&profile->events);
}

bool speedscope_salvage(struct document *document)
{
    if (!document->has_all_frames || !document->profiles.count)
        return false;
    struct document_profile *last = &array_last(&document->profiles);
    if (!last->is_truncated)
        return true;
    if (last->sample_ends.count > last->weights.count)
        last->sample_ends.count = last->weights.count;
    else if (last->sample_ends.count) /* if the weights came first, the last stack may be cut */
        last->sample_ends.count--;
    last->weights.count = last->sample_ends.count;
    if (!last->type || !last->unit || (!last->weights.count && !last->events.count))
        free_profile(&array_pop(&document->profiles));
    return document->profiles.count > 0;
}

/* The state for adding one of the file's profiles to the tree. */
struct walk {
    const struct document *document;
    struct stack_builder *builder;
    const char *name;
    struct stack_cost cost;
    double factor; /* converts the file's unit to the metric's */
};

/* A frame on the stack: its node in the merger, its current line, and its index in the file. */
struct stack_entry {
    uint32_t node;
    struct place place;
    double frame;
};

static struct stack_entry enter_frame(const struct walk *walk, struct stack_entry caller,
                                      double index)
{
    if (!(index >= 0 && index < (double)walk->document->frames.count) || index != floor(index)) {
        builder_fail(walk->builder,
                     "the profile '%.80s' refers to the frame %g, which the file lacks", walk->name,
                     index);
        return caller;
    }
    const struct document_frame *frame = &walk->document->frames.items[(size_t)index];
    struct scope scope = {caller.node, KIND_PROCEDURE, frame->procedure, .place = caller.place};
    return (struct stack_entry){merger_intern_child(&walk->builder->merger, scope),
                                {frame->line ? frame->file : NO_NAME, frame->line},
                                index};
}

static void charge(const struct walk *walk, struct stack_entry top, double amount, double start)
{
    struct merger *merger = &walk->builder->merger;
    struct stack_cost cost = walk->cost;
    cost.node = top.node;
    cost.amount = amount * walk->factor;
    cost.start = start * walk->factor;
    if (amount == 0)
        return;
    if (top.place.line)
        cost.node =
            merger_intern_child(merger, (struct scope){top.node, KIND_LINE, .place = top.place});
    builder_charge(walk->builder, cost);
}

static bool can_continue(const struct walk *walk)
{
    return !failed(walk->builder->load->error) && profile_is_ok(walk->builder->load->profile);
}

static void add_samples(const struct walk *walk, const struct document_profile *profile)
{
    if (profile->weights.count != profile->sample_ends.count)
        builder_fail(walk->builder, "the profile '%.80s' has %zu samples, but %zu weights",
                     walk->name, profile->sample_ends.count, profile->weights.count);
    size_t next = 0;
    for (size_t sample = 0; sample < profile->sample_ends.count && can_continue(walk); sample++) {
        struct stack_entry top = {0};
        while (next < profile->sample_ends.items[sample])
            top = enter_frame(walk, top, profile->frames.items[next++]);
        double weight = profile->weights.items[sample];
        if (weight >= 0)
            charge(walk, top, weight, NAN);
        else
            builder_fail(walk->builder, "the profile '%.80s' has the weight %g", walk->name,
                         weight);
    }
}

static void add_events(const struct walk *walk, const struct document_profile *profile)
{
    bool is_time = walk->cost.metric == WALL_TIME || walk->cost.metric == CPU_TIME;
    ARRAY(struct stack_entry) stack = {0};
    array_push(&stack, (struct stack_entry){.frame = NAN});
    double now = -INFINITY;
    for (size_t at = 0; at < profile->events.count && can_continue(walk); at++) {
        struct document_event event = profile->events.items[at];
        struct stack_entry top = array_last(&stack);
        if (event.at < now || (!event.opens && event.frame != top.frame)) {
            builder_fail(walk->builder, "event %zu of the profile '%.80s' %s", at + 1, walk->name,
                         event.at < now ? "goes back in time"
                                        : "closes another frame than the innermost");
            break;
        }
        if (stack.count > 1)
            charge(walk, top, event.at - now, is_time ? now : NAN);
        now = event.at;
        if (event.opens)
            array_push(&stack, enter_frame(walk, top, event.frame));
        else
            stack.count--;
    }
    if (stack.count > 1 && !profile->is_truncated && can_continue(walk)) {
        charge(walk, array_last(&stack), profile->end > now ? profile->end - now : 0,
               is_time ? now : NAN);
        profile_warn(walk->builder->load->profile,
                     "%s: frames of the profile '%.80s' are still open at its end",
                     walk->builder->json.input->name, walk->name);
    }
    array_free(&stack);
}

/* Returns a profile's metric, which usually follows from its unit. But the profiler Austin writes a
 * profile for each metric of a thread, named "KIND profile for THREAD". For such a name, this
 * advances `name` to THREAD and sets `shares_thread`. */
static enum stack_metric choose_metric(const char **name, const char *unit, bool *shares_thread)
{
    static const char *const prefixes[] = {[WALL_TIME] = "Wall time profile for ",
                                           [CPU_TIME] = "CPU time profile for ",
                                           [ALLOCATED] = "Memory allocation profile for ",
                                           [FREED] = "Memory deallocation profile for "};
    for (enum stack_metric metric = 0; metric < COUNT_OF(prefixes); metric++)
        if ((*shares_thread = scan_literal(name, prefixes[metric])))
            return metric;
    enum dimension dimension = unit_parse(unit).dimension;
    return dimension == DIMENSION_TIME ? WALL_TIME : dimension == DIMENSION_BYTES ? BYTES : SAMPLES;
}

/* In most exporters, a frame's line is the line that was running. In pyinstrument, it is the
 * function's first line. */
static void make_procedures(struct document *document, struct profile *profile,
                            bool has_first_lines)
{
    array_each (frame, &document->frames) {
        struct procedure procedure = {
            frame->name ? frame->name : profile_intern(profile, "[unknown]"),
            python_package_name(profile, profile_text(profile, frame->file)),
            .place = {frame->file, has_first_lines ? frame->line : 0}};
        frame->procedure = profile_intern_procedure(profile, procedure);
        frame->line = has_first_lines ? 0 : frame->line;
    }
}

/* Adds the file's metrics in the order of `enum stack_metric`, and not in that of its profiles. */
static void add_metrics(const struct document *document, struct stack_builder *builder)
{
    const struct profile *profile = builder->load->profile;
    bool is_used[STACK_METRIC_COUNT] = {0};
    array_each (each, &document->profiles) {
        const char *name = profile_text(profile, each->name);
        bool shares_thread;
        is_used[choose_metric(&name, profile_text(profile, each->unit), &shares_thread)] = true;
    }
    for (enum stack_metric metric = 0; metric < STACK_METRIC_COUNT; metric++)
        if (is_used[metric])
            builder_metric(builder, metric);
}

void speedscope_build(struct document *document, struct stack_builder *builder)
{
    struct profile *profile = builder->load->profile;
    const char *exporter = profile_text(profile, document->exporter);
    bool is_pyinstrument = starts_with(exporter, "pyinstrument");
    if (*exporter && !builder->input)
        profile_add_fact(profile, "speedscope", "exporter", "%s", exporter);
    make_procedures(document, profile, is_pyinstrument);
    add_metrics(document, builder);
    struct map threads = {0};
    array_each (each, &document->profiles) {
        const char *unit = profile_text(profile, each->unit);
        const char *type = profile_text(profile, each->type);
        struct walk walk = {document, builder, .name = profile_text(profile, each->name)};
        bool shares_thread;
        walk.cost.metric = choose_metric(&walk.name, unit, &shares_thread);
        walk.factor =
            unit_parse(unit).dimension == DIMENSION_TIME ? unit_factor(unit, "seconds") : 1;
        name_id name = profile_intern(profile, walk.name);
        if (!shares_thread || map_get(&threads, name) == NO_ID)
            map_put(&threads, name, builder_add_thread(builder, walk.name));
        walk.cost.thread = map_get(&threads, name);
        walk.cost.is_sample = strcmp(type, "sampled") == 0;
        if (walk.cost.is_sample)
            add_samples(&walk, each);
        else if (strcmp(type, "evented") == 0)
            add_events(&walk, each);
        else
            builder_fail(builder, "the profile '%.80s' is neither sampled nor evented", walk.name);
        /* pyinstrument derives its events from samples. */
        profile->metrics.items[builder_metric(builder, walk.cost.metric)].is_sampled |=
            is_pyinstrument;
    }
    map_free(&threads);
}

void speedscope_free(struct document *document)
{
    array_each (profile, &document->profiles)
        free_profile(profile);
    array_free(&document->profiles);
    array_free(&document->frames);
}
