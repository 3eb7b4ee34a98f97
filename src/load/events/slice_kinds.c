#include "load/events/slice_kinds.h"

#include "base/array.h"
#include "base/scan.h"
#include "load/slices/gpu_operations.h"
#include "load/slices/slice_name.h"
#include "model/profile.h"

#include <string.h>

/* PyTorch's categories whose slices repeat others, or are not work. */
static const char *const dropped_categories[] = {"Trace",      "gpu_user_annotation", "cuda_sync",
                                                 "cuda_event", "cuda_profiler_range", "overhead",
                                                 NULL};
static const char *const kernel_categories[] = {"kernel", "Kernel", "mtia_ccp_events", NULL};
static const char *const copy_categories[] = {"gpu_memcpy", "Memcpy", NULL};
static const char *const memset_categories[] = {"gpu_memset", "Memset", NULL};

static bool is_in_list(const char *const *words, const char *word)
{
    while (*words && strcmp(*words, word) != 0)
        words++;
    return *words != NULL;
}

/* Parses a source position. The file's name runs from `file` to the separator at `end`, which may
 * be NULL. A line number and then `closing` must follow, or the result is an empty place. */
static struct place parse_place(struct profile *profile, const char *file, const char *end,
                                const char *closing)
{
    const char *at = end ? end + 1 : NULL;
    uint64_t line;
    if (!at || end <= file || !scan_decimal(&at, &line) || line > UINT32_MAX ||
        !starts_with(at, closing))
        return (struct place){0};
    return (struct place){profile_intern_bytes(profile, file, (size_t)(end - file)),
                          (uint32_t)line};
}

/* Finds the source position in JAX's "$train.py:12 step", VizTracer's "step (train.py:12)" or
 * PyTorch's "train.py(12): step". */
static struct place find_place_in_name(struct profile *profile, const char *name)
{
    if (*name == '$')
        return parse_place(profile, name + 1, strchr(name, ':'), " ");
    const char *open = strstr(name, " (");
    if (open && ends_with(name, ")"))
        return parse_place(profile, open + strlen(" ("), strrchr(name, ':'), ")");
    const char *close = strstr(name, "): ");
    return parse_place(profile, name, close ? memrchr(name, '(', (size_t)(close - name)) : NULL,
                       "): ");
}

/* Matches torch.distributed's functions, and the method that waits for a collective. That method
 * appears as a member of PyCapsule or of a pybind11 type, and not of its real class. */
static bool is_distributed_python(const char *name)
{
    return strstr(name, "distributed_c10d.py(") ||
           starts_with(name, "<built-in method wait of PyCapsule") ||
           starts_with(name, "<built-in method wait of pybind11");
}

static enum activity pytorch_activity(const struct event_file *file, const char *name,
                                      const char *category)
{
    if (ends_with(category, "_runtime") || ends_with(category, "_driver") ||
        strcmp(category, "Runtime") == 0)
        return ACTIVITY_GPU;
    if (slice_is_collective(name) || strcmp(category, "collective_comm") == 0 ||
        (file->is_distributed && is_distributed_python(name)))
        return ACTIVITY_COMMUNICATION;
    return ACTIVITY_COMPUTE;
}

/* Returns whether slices of this kind are GPU operations, and sets which operation they are. */
static bool find_operation(const struct event_file *file, const struct slice_kind *kind,
                           enum gpu_operation *operation)
{
    const char *category = event_file_text(file, kind->category);
    *operation = kind->track_type == TRACK_COPIES || is_in_list(copy_categories, category)
                     ? GPU_COPY
                 : is_in_list(memset_categories, category)
                     ? GPU_MEMSET
                     : gpu_operation_by_name(event_file_text(file, kind->name));
    return kind->track_type == TRACK_STREAM || kind->track_type == TRACK_COPIES ||
           (file->producer == PRODUCER_PYTORCH &&
            (is_in_list(kernel_categories, category) || is_in_list(copy_categories, category) ||
             is_in_list(memset_categories, category)));
}

static bool is_dropped(const struct event_file *file, const struct slice_kind *kind)
{
    /* clang ends its trace with a "Total ..." slice for each phase, which only sums up others. */
    if (file->producer == PRODUCER_CLANG)
        return starts_with(event_file_text(file, kind->name), "Total ");
    return kind->track_type == TRACK_DERIVED ||
           (file->producer == PRODUCER_PYTORCH &&
            is_in_list(dropped_categories, event_file_text(file, kind->category)));
}

static struct procedure cpu_procedure(const struct event_file *file, const struct slice_kind *kind,
                                      const char *name, struct profile *profile)
{
    const char *category = event_file_text(file, kind->category);
    if (file->producer == PRODUCER_CLANG)
        return (struct procedure){profile_intern_printf(profile, "%s%s%s", name,
                                                        kind->detail ? " " : "",
                                                        event_file_text(file, kind->detail)),
                                  .module = profile_intern(profile, name)};
    struct procedure procedure = {slice_name(profile, name), profile_intern(profile, category),
                                  .place = find_place_in_name(profile, name)};
    if (kind->track_type == TRACK_GPU_CALLS)
        procedure.activity_hint = ACTIVITY_GPU;
    else if (file->producer == PRODUCER_PYTORCH)
        procedure.activity_hint = pytorch_activity(file, name, category);
    return procedure;
}

static uint32_t make_procedure(const struct event_file *file, const struct slice_kind *kind,
                               struct profile *profile)
{
    const char *name = kind->name ? event_file_text(file, kind->name) : "<no name>";
    enum gpu_operation operation;
    if (is_dropped(file, kind))
        return NO_PROCEDURE;
    if (find_operation(file, kind, &operation))
        return gpu_operation_procedure(profile, operation, name,
                                       event_file_text(file, kind->category));
    return profile_intern_procedure(profile, cpu_procedure(file, kind, name, profile));
}

void slice_kinds_resolve(struct event_file *file, struct profile *profile)
{
    array_each (track, &file->tracks) {
        size_t kept = 0;
        array_each (slice, &track->slices) {
            struct slice_kind *kind = &file->kinds.items[slice->kind];
            if (!kind->is_resolved)
                kind->procedure = make_procedure(file, kind, profile);
            kind->is_resolved = true;
            slice->procedure = kind->procedure;
            if (slice->procedure != NO_PROCEDURE)
                track->slices.items[kept++] = *slice;
        }
        track->slices.count = kept;
    }
}
