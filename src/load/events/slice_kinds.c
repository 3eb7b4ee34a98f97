#include "load/events/slice_kinds.h"

#include "base/array.h"
#include "base/scan.h"
#include "model/profile.h"

#include <string.h>

/* These repeat other slices, or are no work. */
static const char *const dropped[] = {"Trace",      "gpu_user_annotation", "cuda_sync",
                                      "cuda_event", "cuda_profiler_range", "overhead",
                                      NULL};
static const char *const operations[] = {"kernel", "gpu_memcpy", "gpu_memset", "Kernel",
                                         "Memcpy", "Memset",     NULL};
static const char *const gpu_calls[] = {"cuda_runtime", "cuda_driver", "Runtime", NULL};

static bool is_among(const char *const *words, const char *word)
{
    while (*words && strcmp(*words, word) != 0)
        words++;
    return *words != NULL;
}

/* A file up to `end`, and a line after that, if `closing` follows the line. */
static struct place place_between(struct profile *profile, const char *file, const char *end,
                                  const char *closing)
{
    const char *at = end ? end + 1 : NULL;
    uint64_t line;
    if (!at || end <= file || !scan_decimal(&at, &line) || line > UINT32_MAX ||
        !starts_with(at, closing))
        return (struct place){0};
    return (struct place){profile_span(profile, file, (size_t)(end - file)), (uint32_t)line};
}

/* JAX's "$train.py:12 step", VizTracer's "step (train.py:12)", PyTorch's "train.py(12): step". */
static struct place place_in(struct profile *profile, const char *name)
{
    if (*name == '$')
        return place_between(profile, name + 1, strchr(name, ':'), " ");
    const char *open = strstr(name, " (");
    if (open && ends_with(name, ")"))
        return place_between(profile, open + strlen(" ("), strrchr(name, ':'), ")");
    const char *close = strstr(name, "): ");
    return place_between(profile, name, close ? memrchr(name, '(', (size_t)(close - name)) : NULL,
                         "): ");
}

static bool is_profiler_step(const char *name)
{
    uint64_t step;
    return scan_literal(&name, "ProfilerStep#") && scan_decimal(&name, &step) && !*name;
}

static struct procedure procedure_of(const struct event_file *file, const struct slice_kind *kind,
                                     struct profile *profile)
{
    const char *name = kind->name ? event_file_text(file, kind->name) : "<no name>";
    const char *category = event_file_text(file, kind->category);
    if (file->is_from_clang)
        return (struct procedure){profile_format(profile, "%s%s%s", name, kind->detail ? " " : "",
                                                 event_file_text(file, kind->detail)),
                                  .module = profile_name(profile, name)};
    bool is_for_gpu = kind->is_operation || is_among(gpu_calls, category);
    return (struct procedure){
        profile_name(profile, is_profiler_step(name) ? "ProfilerStep*" : name),
        profile_name(profile, category), place_in(profile, name),
        .hint = is_for_gpu ? ACTIVITY_GPU : ACTIVITY_COMPUTE};
}

void slice_kinds_resolve(struct event_file *file, struct profile *profile)
{
    array_each (kind, &file->kinds) {
        const char *category = event_file_text(file, kind->category);
        bool is_sum =
            file->is_from_clang && starts_with(event_file_text(file, kind->name), "Total ");
        kind->is_operation = is_among(operations, category);
        if (!is_sum && !is_among(dropped, category))
            kind->procedure = profile_procedure(profile, procedure_of(file, kind, profile));
    }
}

bool slice_kinds_is_gpu_process(const char *name)
{
    uint64_t device;
    return strcmp(name, "COPY") == 0 ||
           (scan_literal(&name, "GPU") && scan_decimal(&name, &device) && !*name);
}
