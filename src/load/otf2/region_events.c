#include "load/otf2/region_events.h"

#include "base/array.h"
#include "base/index.h"
#include "base/path.h"
#include "load/otf2/definitions.h"
#include "load/otf2/region_procedures.h"
#include "load/slices/slice_tree.h"
#include "model/profile.h"
#include "model/time/time_store.h"

#include <string.h>

static void open_frame(struct otf2_track *track, enum kind kind, uint32_t procedure)
{
    struct otf2_trace *trace = track->trace;
    if (!otf2_track_has_thread(track)) {
        struct thread thread = otf2_location_thread(&trace->definitions, track->location);
        track->stack.tree = &trace->tree;
        track->stack.thread = profile_add_thread(trace->definitions.profile, thread);
    }
    struct otf2_frame frame = {track->now, procedure, .waiting_calls = {NO_ID, NO_ID},
                               .is_program = kind == KIND_ENTRY};
    if (!track->location->is_stream)
        frame.node = slice_stack_enter(&track->stack, kind, procedure, track->now);
    array_push(&track->frames, frame);
    array_extend(&trace->open_counts, (size_t)procedure + 1);
    trace->open_counts.items[procedure]++;
}

/* Closes the innermost frame, and returns its procedure. */
static uint32_t close_frame(struct otf2_track *track)
{
    struct otf2_trace *trace = track->trace;
    const struct otf2_frame *frame = &array_pop(&track->frames);
    trace->open_counts.items[frame->procedure]--;
    if (track->location->is_stream)
        array_push(
            &track->operations,
            (struct slice){frame->start, track->now, {frame->procedure}, .link = frame->link});
    else
        slice_stack_leave(&track->stack, track->now);
    for (size_t kind = 0; kind < WAIT_KIND_COUNT; kind++)
        if (frame->waiting_calls[kind] != NO_ID)
            trace->waits.calls.items[frame->waiting_calls[kind]].when.to = track->now;
    return frame->procedure;
}

static OTF2_CallbackCode on_enter(OTF2_EVENT, OTF2_RegionRef region)
{
    struct otf2_track *track = state;
    if (!otf2_advance_clock(track, ticks))
        return OTF2_CALLBACK_INTERRUPT;
    uint32_t procedure =
        otf2_region_procedure(&track->trace->definitions, region, track->location->is_stream);
    if (procedure)
        open_frame(track, KIND_PROCEDURE, procedure);
    return OTF2_CALLBACK_SUCCESS;
}

/* In real traces, Enter and Leave events do not always match. A Leave closes the innermost open
 * frame of its region and the frames inside it, and is ignored if the region is not open. */
static OTF2_CallbackCode on_leave(OTF2_EVENT, OTF2_RegionRef region)
{
    struct otf2_track *track = state;
    if (!otf2_advance_clock(track, ticks))
        return OTF2_CALLBACK_INTERRUPT;
    uint32_t procedure =
        otf2_region_procedure(&track->trace->definitions, region, track->location->is_stream);
    const id_list *open_counts = &track->trace->open_counts;
    if (procedure < open_counts->count && open_counts->items[procedure])
        while (close_frame(track) != procedure)
            continue;
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_program_begin(OTF2_EVENT, OTF2_StringRef program, uint32_t count,
                                          const OTF2_StringRef *arguments)
{
    (void)count, (void)arguments;
    struct otf2_track *track = state;
    if (!otf2_advance_clock(track, ticks))
        return OTF2_CALLBACK_INTERRUPT;
    struct profile *profile = track->trace->definitions.profile;
    const char *name = path_basename(otf2_string(&track->trace->definitions, program));
    /* A region's module is its paradigm. The root belongs to that of the measurement system. */
    struct procedure entry = {profile_intern(profile, *name ? name : "<program>"),
                              .module = profile_intern(profile, "measurement")};
    if (!track->location->is_stream && !track->frames.count)
        open_frame(track, KIND_ENTRY, profile_intern_procedure(profile, entry));
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_program_end(OTF2_EVENT, int64_t status)
{
    (void)status;
    struct otf2_track *track = state;
    if (!otf2_advance_clock(track, ticks))
        return OTF2_CALLBACK_INTERRUPT;
    /* If the outermost frame is the program's, this closes all frames. */
    while (track->frames.count && track->frames.items[0].is_program)
        close_frame(track);
    return OTF2_CALLBACK_SUCCESS;
}

/* Score-P writes a parameter "callsite id" after the Enter of a GPU kernel, and the same value
 * after the Enter of the call that launched it. */
static OTF2_CallbackCode on_parameter(OTF2_EVENT, OTF2_ParameterRef parameter, uint64_t value)
{
    struct otf2_track *track = state;
    if (!otf2_advance_clock(track, ticks))
        return OTF2_CALLBACK_INTERRUPT;
    struct otf2_trace *trace = track->trace;
    const char *name =
        otf2_string(&trace->definitions, map_get(&trace->definitions.parameter_names, parameter));
    if (!track->frames.count || strcmp(name, "callsite id") != 0)
        return OTF2_CALLBACK_SUCCESS;
    struct otf2_frame *frame = &array_last(&track->frames);
    struct otf2_call_site key = {track->location->process, .id = value};
    frame->link = 1 + index_intern(&trace->call_site_index, &trace->call_sites, &key, node);
    struct otf2_call_site *site = &trace->call_sites.items[frame->link - 1];
    if (frame->node && !site->node)
        slice_tree_note_launch(&trace->tree, frame->link, site->node = frame->node);
    return OTF2_CALLBACK_SUCCESS;
}

/* Counters are read just before each Enter and Leave, so the increase since the last reading is the
 * innermost frame's exclusive cost. The program's root frame gets no cost, since there are no
 * readings at its start and its end. */
static void add_counter_reading(struct otf2_track *track, uint32_t counter, uint64_t value)
{
    array_extend(&track->readings, (size_t)counter + 1);
    struct otf2_reading before = track->readings.items[counter];
    track->readings.items[counter] = (struct otf2_reading){value, true};
    if (!before.is_known || value <= before.value || !track->frames.count ||
        array_last(&track->frames).is_program || track->location->is_stream)
        return;
    struct otf2_counter_sum key = {array_last(&track->frames).node, .counter = counter};
    uint32_t at = index_intern(&track->count_index, &track->counts, &key, amount);
    track->counts.items[at].amount += value - before.value;
}

static OTF2_CallbackCode on_metric(OTF2_EVENT, OTF2_MetricRef metric, uint8_t count,
                                   const OTF2_Type *types, const OTF2_MetricValue *values)
{
    (void)types;
    struct otf2_track *track = state;
    if (!otf2_advance_clock(track, ticks))
        return OTF2_CALLBACK_INTERRUPT;
    const struct otf2_definitions *definitions = &track->trace->definitions;
    uint32_t found = map_get(&definitions->classes.positions, metric);
    const struct otf2_metric_class *class =
        found == NO_ID ? NULL : &definitions->classes.all.items[found];
    for (uint8_t at = 0; class && at < count && at < class->size; at++) {
        uint32_t counter = map_get(&definitions->counters.positions,
                                   definitions->members.items[class->first + at]);
        if (counter == NO_ID)
            continue;
        track->trace->has_metric[OTF2_FIRST_COUNTER + counter] = true;
        add_counter_reading(track, counter, values[at].unsigned_int);
    }
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_flush(OTF2_EVENT, OTF2_TimeStamp end)
{
    (void)ticks, (void)end;
    struct otf2_track *track = state;
    track->trace->flush_count++;
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_context_enter(OTF2_EVENT, OTF2_CallingContextRef context,
                                          uint32_t distance)
{
    (void)ticks, (void)context, (void)distance;
    struct otf2_track *track = state;
    track->trace->has_calling_contexts = true;
    return OTF2_CALLBACK_INTERRUPT;
}

static OTF2_CallbackCode on_context_sample(OTF2_EVENT, OTF2_CallingContextRef context,
                                           uint32_t distance, OTF2_InterruptGeneratorRef source)
{
    (void)source;
    return on_context_enter(location, ticks, position, state, attributes, context, distance);
}

void otf2_set_region_callbacks(OTF2_EvtReaderCallbacks *callbacks)
{
    OTF2_EvtReaderCallbacks_SetEnterCallback(callbacks, on_enter);
    OTF2_EvtReaderCallbacks_SetLeaveCallback(callbacks, on_leave);
    OTF2_EvtReaderCallbacks_SetProgramBeginCallback(callbacks, on_program_begin);
    OTF2_EvtReaderCallbacks_SetProgramEndCallback(callbacks, on_program_end);
    OTF2_EvtReaderCallbacks_SetParameterUnsignedIntCallback(callbacks, on_parameter);
    OTF2_EvtReaderCallbacks_SetMetricCallback(callbacks, on_metric);
    OTF2_EvtReaderCallbacks_SetBufferFlushCallback(callbacks, on_flush);
    OTF2_EvtReaderCallbacks_SetCallingContextEnterCallback(callbacks, on_context_enter);
    OTF2_EvtReaderCallbacks_SetCallingContextSampleCallback(callbacks, on_context_sample);
}

void otf2_track_finish(struct otf2_track *track)
{
    struct slice_tree *tree = &track->trace->tree;
    while (track->frames.count)
        close_frame(track);
    slice_tree_place_operations(tree, &track->operations, track->stack.thread);
    /* Counters are not available for a range of time, so one record holds a node's total. That
     * record gets the time of the thread's first record. */
    array_each (count, &track->counts)
        time_store_add(
            &tree->merger.times, track->stack.thread,
            (struct time_record){tree->merger.times.threads.items[track->stack.thread].items->time,
                                 (int64_t)(count->amount & INT64_MAX), count->node,
                                 (uint16_t)(OTF2_FIRST_COUNTER + count->counter), TIME_SAMPLE});
    time_store_trim(&tree->merger.times, track->stack.thread);
    array_free(&track->stack.open);
    array_free(&track->frames);
    array_free(&track->operations);
    array_free(&track->readings);
    array_free(&track->counts);
    index_free(&track->count_index);
    map_free(&track->requests);
    map_free(&track->collective_requests);
}
