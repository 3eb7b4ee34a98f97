#include "load/nsight/samples.h"

#include "base/array.h"
#include "base/index.h"
#include "base/names.h"
#include "base/path.h"
#include "load/nsight/database.h"
#include "model/merger.h"
#include "model/profile.h"

struct frame {
    int64_t sample; /* the sample's id in the database */
    uint32_t depth; /* 0 is the innermost */
    uint32_t procedure;
};

typedef ARRAY(struct frame) frame_list;

static int by_sample(const void *left, const void *right)
{
    const struct frame *a = left;
    const struct frame *b = right;
    return a->sample != b->sample ? COMPARE(a->sample, b->sample) : COMPARE(a->depth, b->depth);
}

/* A frame without a symbol is named after its module, as in perf's stacks. */
static uint32_t make_procedure(const struct nsight_file *file, name_id symbol, name_id module)
{
    struct profile *profile = file->profile;
    const char *path = names_text(&file->texts, module);
    const char *base = *path ? path_basename(path) : "unknown";
    name_id name = symbol         ? profile_intern(profile, names_text(&file->texts, symbol))
                   : *base == '[' ? profile_intern(profile, base)
                                  : profile_intern_printf(profile, "[%s]", base);
    return profile_intern_procedure(
        profile, (struct procedure){name, .module = profile_intern(profile, path)});
}

static frame_list read_frames(struct nsight_file *file)
{
    enum { SAMPLE, DEPTH, SYMBOL, MODULE, UNRESOLVED };
    frame_list frames = {0};
    struct map procedures = {0};
    bool is_sorted = true;
    sqlite3_stmt *rows = database_select(&file->database, "SAMPLING_CALLCHAINS",
                                         "id stackDepth symbol module unresolved");
    while (database_next(&file->database, rows)) {
        name_id module = nsight_string_by_id(file, row_number(rows, MODULE));
        name_id symbol = row_number(rows, UNRESOLVED) > 0
                             ? NO_NAME
                             : nsight_string_by_id(file, row_number(rows, SYMBOL));
        struct frame frame = {row_number(rows, SAMPLE), (uint32_t)row_number(rows, DEPTH),
                              map_get(&procedures, map_key(symbol, module))};
        if (frame.procedure == NO_ID)
            map_put(&procedures, map_key(symbol, module),
                    frame.procedure = make_procedure(file, symbol, module));
        is_sorted &= !frames.count || by_sample(&array_last(&frames), &frame) <= 0;
        array_push(&frames, frame);
    }
    map_free(&procedures);
    if (!is_sorted)
        array_sort(&frames, by_sample);
    return frames;
}

/* Returns the index just past a sample's outermost frame. */
static size_t end_of_stack(const frame_list *frames, int64_t sample)
{
    size_t low = 0;
    for (size_t high = frames->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (frames->items[middle].sample <= sample)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Adds a sample's stack to the tree, and returns its innermost node. A sample without frames gets
 * the frame [unknown]. */
static uint32_t enter_stack(const struct nsight_file *file, struct merger *merger,
                            const frame_list *frames, int64_t sample)
{
    struct procedure entry = {.name = profile_intern(file->profile, "<cpu samples>")};
    uint32_t root = merger_intern_child(
        merger, (struct scope){TOTAL_SLOT, KIND_ENTRY,
                               .procedure = profile_intern_procedure(file->profile, entry)});
    uint32_t node = root;
    for (size_t at = end_of_stack(frames, sample); at-- && frames->items[at].sample == sample;)
        node = merger_intern_child(
            merger, (struct scope){node, KIND_PROCEDURE, .procedure = frames->items[at].procedure});
    if (node != root)
        return node;
    return merger_intern_child(
        merger,
        (struct scope){root, KIND_PROCEDURE, .procedure = make_procedure(file, NO_NAME, NO_NAME)});
}

void nsight_read_samples(struct nsight_file *file, struct merger *merger,
                         nsight_sample_list *samples)
{
    enum { SAMPLE, TIME, THREAD, CYCLES };
    frame_list frames = read_frames(file);
    sqlite3_stmt *rows =
        database_select(&file->database, "COMPOSITE_EVENTS", "id start globalTid cpuCycles");
    while (database_next(&file->database, rows)) {
        int64_t time = row_number(rows, TIME);
        int64_t end = time;
        /* A row with 0 cycles is no sample: it was taken when the thread was switched out. */
        if (row_number(rows, CYCLES) == 0 || !nsight_adjust_times(file, &time, &end))
            continue;
        struct nsight_track *track = nsight_thread(file, row_number(rows, THREAD));
        track->has_samples = true;
        uint32_t node = enter_stack(file, merger, &frames, row_number(rows, SAMPLE));
        array_push(samples,
                   (struct nsight_sample){time, node, (uint32_t)(track - file->tracks.items)});
    }
    array_free(&frames);
}
