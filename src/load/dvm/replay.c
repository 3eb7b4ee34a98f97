#include "load/dvm/replay.h"

#include "base/index.h"
#include "base/scan_fixed.h"
#include "model/profile.h"
#include "model/tally.h"
#include "model/time/time_store.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* The library truncates an event's name to 26 characters, so a routine's name can be one
 * character shorter after "call_" than after "ret_". */
enum { MAX_CALL_NAME = 26 - (sizeof "call_" - 1) };
/* The index that the trace gives for an interval that the user did not number. */
enum { UNNUMBERED_INTERVAL = 2000000000 };

static uint32_t enter_procedure(struct dvm_replay *replay, uint32_t parent, uint32_t procedure,
                                double calls)
{
    uint32_t node = merger_intern_child(
        &replay->merger, (struct scope){parent, KIND_PROCEDURE, .procedure = procedure});
    tally_add(&replay->merger.raw_values, 0, node, CALLS_COLUMN, calls);
    if (calls != 0 && !replay->skips_times)
        time_store_add(&replay->merger.times, 0,
                       (struct time_record){replay->clock_ns, 0, node, .kind = TIME_CALL});
    return node;
}

static uint32_t user_procedure(struct profile *profile, name_id name, struct place place)
{
    return profile_intern_procedure(
        profile, (struct procedure){name, profile_intern(profile, "user code"), .place = place});
}

/* Returns the node of the innermost open call, or else of the innermost interval. The outermost
 * interval, <program>, is created on first use. */
static uint32_t innermost_node(struct dvm_replay *replay)
{
    if (!replay->intervals.count) {
        struct profile *profile = replay->merger.profile;
        uint32_t program =
            user_procedure(profile, profile_intern(profile, "<program>"), (struct place){0});
        array_push(&replay->intervals,
                   merger_intern_child(&replay->merger,
                                       (struct scope){0, KIND_ENTRY, .procedure = program}));
    }
    return replay->calls.count ? array_last(&replay->calls).node : array_last(&replay->intervals);
}

static uint32_t find_or_add_routine(struct dvm_replay *replay, const struct dvm_record *record)
{
    struct profile *profile = replay->merger.profile;
    bool call_name_may_be_cut =
        record->event == DVM_RETURN && record->name_size == MAX_CALL_NAME + 1;
    name_id name = profile_intern_bytes(profile, record->name, record->name_size);
    uint32_t routine = map_get(&replay->routine_ids, name);
    if (routine == NO_ID && call_name_may_be_cut)
        routine = map_get(&replay->routine_ids,
                          profile_intern_bytes(profile, record->name, MAX_CALL_NAME));
    if (routine != NO_ID)
        return routine;

    const char *text = profile_text(profile, name);
    struct procedure procedure = {name, .module = profile_intern(profile, dvm_routine_class(text)),
                                  .activity_hint = dvm_routine_activity(text), .is_runtime = true};
    routine = (uint32_t)replay->routines.count;
    array_push(&replay->routines, (struct dvm_routine){profile_intern_procedure(profile, procedure),
                                                       .effect = dvm_routine_effect(text)});
    map_put(&replay->routine_ids, name, routine);
    return routine;
}

/* Adds the seconds to `metric` and to DVM_TIME on a line under `node`, and advances the clock. */
static void charge(struct dvm_replay *replay, uint32_t node, struct place place, uint32_t metric,
                   double seconds)
{
    uint32_t line = merger_intern_child(&replay->merger,
                                        (struct scope){node, KIND_FLAT_ONLY_LINE, .place = place});
    merger_add_cost(&replay->merger, 0, line, DVM_TIME, seconds);
    merger_add_cost(&replay->merger, 0, line, metric, seconds);

    /* The limit keeps the clock from overflowing. */
    double max_length = (double)(MAX_FIXED_POINT - replay->clock_ns) / 2;
    int64_t length = llround(fmax(0, fmin(seconds * NANOSECONDS_PER_SECOND, max_length)));
    if (length && !replay->skips_times)
        time_store_add(
            &replay->merger.times, 0,
            (struct time_record){replay->clock_ns, length, line, (uint16_t)metric, TIME_SPAN});
    replay->clock_ns += length;
}

static void open_interval(struct dvm_replay *replay, enum dvm_effect effect, struct place place)
{
    struct profile *profile = replay->merger.profile;
    const char *file = profile_text(profile, place.file);
    const char *kind = effect == DVM_OPENS_USER_INTERVAL     ? "user interval"
                       : effect == DVM_OPENS_SEQUENTIAL_LOOP ? "sequential loop"
                                                             : "parallel loop";
    name_id name =
        replay->has_index && replay->index != UNNUMBERED_INTERVAL
            ? profile_intern_printf(profile, "%s %" PRId64 " at %s:%" PRIu32, kind, replay->index,
                                    file, place.line)
            : profile_intern_printf(profile, "%s at %s:%" PRIu32, kind, file, place.line);
    uint32_t interval = user_procedure(profile, name, place);
    profile->procedures.items[interval].is_parallel = effect == DVM_OPENS_PARALLEL_LOOP;
    uint32_t node = enter_procedure(replay, innermost_node(replay), interval, 1);
    array_push(&replay->intervals, node);
}

static void open_call(struct dvm_replay *replay, uint32_t routine_id, struct place place)
{
    struct dvm_routine *routine = &replay->routines.items[routine_id];
    if (!replay->calls.count) {
        replay->awaits_index = routine->effect == DVM_OPENS_USER_INTERVAL;
        replay->has_index = false;
    }
    routine->open_calls++;
    uint32_t node = enter_procedure(replay, innermost_node(replay), routine->procedure, 1);
    array_push(&replay->calls, (struct dvm_call){node, routine_id, place});
}

/* Closes the routine's innermost call, and any calls that were left open inside it. Only a call
 * that is inside no other opens or closes an interval. */
static void close_call(struct dvm_replay *replay, uint32_t routine_id)
{
    struct dvm_call call;
    do {
        call = array_pop(&replay->calls);
        replay->routines.items[call.routine].open_calls--;
    } while (call.routine != routine_id);

    enum dvm_effect effect = replay->routines.items[routine_id].effect;
    if (replay->calls.count || effect == DVM_NO_EFFECT)
        return;
    /* An interval opens and closes at a return, so its opening call counts outside it and its
     * closing call inside. */
    if (effect != DVM_CLOSES_INTERVAL)
        open_interval(replay, effect, call.place);
    else if (replay->intervals.count > 1)
        replay->intervals.count--;
}

/* A record holds the time since the previous record. That is library time of the innermost open
 * call, or else user time of the innermost interval. A return that matches no open call adds its
 * time to the routine, but is not counted as a call. */
void dvm_replay_record(struct dvm_replay *replay, const struct dvm_record *record)
{
    struct place place = {
        profile_intern_bytes(replay->merger.profile, record->file, record->file_size),
        record->line};
    uint32_t routine_id = record->event == DVM_POINT ? NO_ID : find_or_add_routine(replay, record);
    uint32_t node = innermost_node(replay);
    replay->awaits_index = false;

    if (record->event == DVM_RETURN && !replay->routines.items[routine_id].open_calls) {
        node = enter_procedure(replay, node, replay->routines.items[routine_id].procedure, 0);
        charge(replay, node, place, DVM_LIBRARY_TIME, record->seconds);
        return;
    }
    charge(replay, node, place, replay->calls.count ? DVM_LIBRARY_TIME : DVM_USER_TIME,
           record->seconds);
    if (record->event == DVM_CALL)
        open_call(replay, routine_id, place);
    else if (record->event == DVM_RETURN)
        close_call(replay, routine_id);
}

static bool is_dashes_or_blank(const char *line)
{
    return !line[strspn(line, "- \t")];
}

void dvm_replay_parameters(struct dvm_replay *replay, const char *line)
{
    if (!replay->awaits_index || is_dashes_or_blank(line))
        return;
    replay->awaits_index = false;
    replay->has_index = dvm_parse_index(line, &replay->index);
}

void dvm_replay_free(struct dvm_replay *replay)
{
    merger_free(&replay->merger);
    array_free(&replay->intervals);
    array_free(&replay->calls);
    map_free(&replay->routine_ids);
    array_free(&replay->routines);
    *replay = (struct dvm_replay){.merger.profile = replay->merger.profile,
                                  .skips_times = replay->skips_times};
}
