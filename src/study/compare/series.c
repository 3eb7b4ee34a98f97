#include "study/compare/series.h"

#include "base/memory.h"
#include "base/scan.h"
#include "model/unit.h"
#include "model/values.h"
#include "study/run.h"
#include "study/threads/run_cache.h"
#include "study/threads/run_length.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char *const series_kind_names[SERIES_KIND_COUNT] = {"strong", "weak", "history"};

struct input_run {
    struct profile *profile;
    struct series_run run;
    size_t argument_index;
    double mean_time; /* an average worker's time */
    double elapsed;   /* in seconds, or NaN */
};

enum series_kind series_parse_kind(const char *name)
{
    enum series_kind kind = 0;
    while (kind < SERIES_KIND_COUNT && strcasecmp(name, series_kind_names[kind]) != 0)
        kind++;
    return kind;
}

size_t series_count_sizes(const char *sizes)
{
    size_t count = 0;
    do {
        uint64_t size;
        if (!scan_decimal(&sizes, &size) || !size || size > INT32_MAX)
            return 0;
        count++;
    } while (scan_literal(&sizes, ","));
    return *sizes ? 0 : count;
}

/* Finds the run's workers and elapsed time. Returns its total time over all threads. */
static double measure_run(struct input_run *input, const struct progress *progress,
                          struct error *error)
{
    const struct profile *profile = input->profile;
    struct run run = {0};
    double total = NAN;
    if (run_open(&run, profile, profile, (id_list){0}, progress, error)) {
        run.context = &(struct run_context){.progress = &progress, .error = error};
        run.ledger_metric = run_choose_metric(&run, true);
        input->run.workers = run_count_workers(&run);
        if (!input->run.workers)
            input->run.workers = 1;
        input->run.counted_threads = run_without_helpers(&run);
        if (run.ledger_metric != NO_ID) {
            total = run.totals[column_index(run.ledger_metric, INCLUSIVE)] *
                    unit_parse(profile->metrics.items[run.ledger_metric].unit).size;
            input->elapsed = run_length(&run, run.ledger_metric).elapsed;
        }
        run_cache_clear(&run);
    }
    run_close(&run);
    return total;
}

static void apply_next_size(struct series *series, struct input_run *input, const char **sizes)
{
    uint64_t size = 1;
    scan_decimal(sizes, &size);
    scan_literal(sizes, ",");
    if (input->run.workers > 1 && input->run.workers != size)
        array_push(&series->warnings,
                   profile_sprintf(input->profile,
                                   "%s holds %u workers, but its costs are divided by %u, as "
                                   "--sizes says",
                                   input->profile->path, input->run.workers, (uint32_t)size));
    input->run.workers = (uint32_t)size;
}

static int by_worker_count(const void *left, const void *right)
{
    const struct input_run *a = left;
    const struct input_run *b = right;
    return a->run.workers != b->run.workers ? COMPARE(a->run.workers, b->run.workers)
                                            : COMPARE(a->argument_index, b->argument_index);
}

/* Scaling is taken to be strong if some run with n times the workers of the smallest is more than
 * n^0.25 times as fast. */
static enum series_kind guess_scaling(const struct input_run *sorted, size_t count)
{
    const double min_exponent = 0.25;
    bool all_have_elapsed = true;
    for (size_t at = 0; at < count; at++)
        all_have_elapsed &= sorted[at].elapsed > 0;
    for (size_t at = 1; at < count; at++) {
        double growth = (double)sorted[at].run.workers / sorted->run.workers;
        double speed_up = all_have_elapsed ? sorted->elapsed / sorted[at].elapsed
                                           : sorted->mean_time / sorted[at].mean_time;
        if (growth > 1 && speed_up > pow(growth, min_exponent))
            return SERIES_STRONG;
    }
    return SERIES_WEAK;
}

static void choose_kind(struct series *series, struct input_run *inputs, size_t count)
{
    bool have_same_size = true;
    for (size_t at = 1; at < count; at++)
        have_same_size &= inputs[at].run.workers == inputs->run.workers;
    if (series->kind == SERIES_UNKNOWN && have_same_size)
        series->kind = SERIES_HISTORY;
    if (series->kind == SERIES_HISTORY)
        return;
    qsort(inputs, count, sizeof *inputs, by_worker_count);
    if (have_same_size)
        array_push(&series->warnings,
                   profile_sprintf(inputs->profile,
                                   "every run has %u worker%s, as far as its files show; --sizes "
                                   "gives the real numbers",
                                   inputs->run.workers, inputs->run.workers > 1 ? "s" : ""));
    series->is_guessed = series->kind == SERIES_UNKNOWN;
    if (!series->is_guessed)
        return;
    series->kind = guess_scaling(inputs, count);
    array_push(&series->warnings,
               series->kind == SERIES_STRONG
                   ? "guessed strong scaling, since more workers take less time; if the problem "
                     "grew with them, say --series=weak"
                   : "guessed weak scaling, since more workers take about as long or longer; if "
                     "the problem stayed the same, say --series=strong");
}

/* Labels each run with its path, without the leading and trailing components that all paths
 * share. */
static void set_labels(struct input_run *inputs, size_t count)
{
    const char *first = inputs->profile->path;
    size_t prefix_size = strlen(first);
    size_t suffix_size = prefix_size;
    for (size_t at = 1; at < count; at++) {
        const char *path = inputs[at].profile->path;
        size_t same = 0;
        while (same < prefix_size && path[same] == first[same])
            same++;
        prefix_size = same;
        while (!ends_with(path, first + strlen(first) - suffix_size))
            suffix_size--;
    }
    while (prefix_size && (first[prefix_size - 1] != '/' || !first[prefix_size]))
        prefix_size--;
    while (suffix_size && first[strlen(first) - suffix_size] != '/')
        suffix_size--;
    for (size_t at = 0; at < count; at++) {
        const char *path = inputs[at].profile->path;
        int size = (int)strlen(path) - (int)prefix_size - (int)suffix_size;
        bool ends_in_slash = size > 1 && path[prefix_size + (size_t)size - 1] == '/';
        size -= ends_in_slash;
        inputs[at].run.label =
            size > 0 ? profile_sprintf(inputs[at].profile, "%.*s", size, path + prefix_size) : path;
    }
}

bool series_arrange(struct series *series, profile_list *profiles, enum series_kind kind,
                    const char *sizes, const struct progress *progress, struct error *error)
{
    size_t count = profiles->count;
    *series = (struct series){.kind = kind};
    struct input_run *inputs = allocate(count, sizeof *inputs);
    for (size_t at = 0; at < count; at++) {
        struct input_run *input = &inputs[at];
        *input = (struct input_run){profiles->items[at], .run.workers = 1, .argument_index = at,
                                    .elapsed = NAN};
        double total = failed(error) ? NAN : measure_run(input, progress, error);
        if (sizes)
            apply_next_size(series, input, &sizes);
        input->mean_time = total / input->run.workers;
    }
    choose_kind(series, inputs, count);
    set_labels(inputs, count);
    array_extend(&series->runs, count);
    for (size_t at = 0; at < count; at++) {
        series->runs.items[at] = inputs[at].run;
        profiles->items[series_run_at(series, at)] = inputs[at].profile;
    }
    free(inputs);
    return !failed(error);
}

void series_free(struct series *series)
{
    array_each (run, &series->runs)
        array_free(&run->counted_threads);
    array_free(&series->runs);
    array_free(&series->warnings);
}
