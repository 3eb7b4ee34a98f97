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

const char *const series_kind_names[SERIES_KINDS] = {"strong", "weak", "history"};

struct candidate {
    struct profile *profile;
    struct series_run run;
    size_t given_at;
    double length;  /* an average worker's time */
    double elapsed; /* in seconds, or NaN */
};

enum series_kind series_kind_named(const char *name)
{
    enum series_kind kind = 0;
    while (kind < SERIES_KINDS && strcasecmp(name, series_kind_names[kind]) != 0)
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
static double measure_run(struct candidate *candidate, const struct progress *progress,
                          struct error *error)
{
    const struct profile *profile = candidate->profile;
    struct run run = {0};
    double total = NAN;
    if (run_open(&run, profile, profile, (id_list){0}, progress, error)) {
        run.context = &(struct run_context){.progress = &progress, .error = error};
        run.ledger_metric = run_choose_metric(&run, true);
        candidate->run.workers = run_count_workers(&run);
        candidate->run.workers += !candidate->run.workers;
        candidate->run.counted = run_without_helpers(&run);
        if (run.ledger_metric != NO_ID) {
            total = run.totals[column_of(run.ledger_metric, INCLUSIVE)] *
                    unit_parse(profile->metrics.items[run.ledger_metric].unit).size;
            candidate->elapsed = run_length(&run, run.ledger_metric).elapsed;
        }
        run_cache_clear(&run);
    }
    run_close(&run);
    return total;
}

static void take_size(struct series *series, struct candidate *candidate, const char **sizes)
{
    uint64_t size = 1;
    scan_decimal(sizes, &size);
    scan_literal(sizes, ",");
    if (candidate->run.workers > 1 && candidate->run.workers != size)
        array_push(&series->warnings,
                   profile_string(candidate->profile,
                                  "%s holds %u workers, but its costs are divided by %u, as "
                                  "--sizes says",
                                  candidate->profile->path, candidate->run.workers,
                                  (uint32_t)size));
    candidate->run.workers = (uint32_t)size;
}

static int by_size(const void *left, const void *right)
{
    const struct candidate *a = left;
    const struct candidate *b = right;
    return a->run.workers != b->run.workers ? ORDER(a->run.workers, b->run.workers)
                                            : ORDER(a->given_at, b->given_at);
}

/* Scaling is taken to be strong if more workers make some run clearly shorter. */
static enum series_kind guess_scaling(const struct candidate *sorted, size_t count)
{
    const double least_exponent = 0.25;
    bool are_timed = true;
    for (size_t at = 0; at < count; at++)
        are_timed &= sorted[at].elapsed > 0;
    for (size_t at = 1; at < count; at++) {
        double growth = (double)sorted[at].run.workers / sorted->run.workers;
        double speed_up =
            are_timed ? sorted->elapsed / sorted[at].elapsed : sorted->length / sorted[at].length;
        if (growth > 1 && speed_up > pow(growth, least_exponent))
            return SERIES_STRONG;
    }
    return SERIES_WEAK;
}

static void choose_kind(struct series *series, struct candidate *candidates, size_t count)
{
    bool are_equal = true;
    for (size_t at = 1; at < count; at++)
        are_equal &= candidates[at].run.workers == candidates->run.workers;
    if (series->kind == SERIES_KINDS && are_equal)
        series->kind = SERIES_HISTORY;
    if (series->kind == SERIES_HISTORY)
        return;
    qsort(candidates, count, sizeof *candidates, by_size);
    if (are_equal)
        array_push(&series->warnings,
                   profile_string(candidates->profile,
                                  "every run has %u worker%s, as far as its files show; --sizes "
                                  "gives the real numbers",
                                  candidates->run.workers, candidates->run.workers > 1 ? "s" : ""));
    series->is_guessed = series->kind == SERIES_KINDS;
    if (!series->is_guessed)
        return;
    series->kind = guess_scaling(candidates, count);
    array_push(&series->warnings,
               series->kind == SERIES_STRONG
                   ? "guessed strong scaling, since more workers take less time; if the problem "
                     "grew with them, say --series=weak"
                   : "guessed weak scaling, since more workers take about as long or longer; if "
                     "the problem stayed the same, say --series=strong");
}

/* Labels each run with its path, without the leading folders and the file name that all paths
 * share. */
static void set_labels(struct candidate *candidates, size_t count)
{
    const char *first = candidates->profile->path;
    size_t start = strlen(first);
    size_t end = start;
    for (size_t at = 1; at < count; at++) {
        const char *path = candidates[at].profile->path;
        size_t same = 0;
        while (same < start && path[same] == first[same])
            same++;
        start = same;
        while (!ends_with(path, first + strlen(first) - end))
            end--;
    }
    while (start && (first[start - 1] != '/' || !first[start]))
        start--;
    while (end && first[strlen(first) - end] != '/')
        end--;
    for (size_t at = 0; at < count; at++) {
        const char *path = candidates[at].profile->path;
        int size = (int)strlen(path) - (int)start - (int)end;
        size -= size > 1 && path[start + (size_t)size - 1] == '/';
        candidates[at].run.label =
            size > 0 ? profile_string(candidates[at].profile, "%.*s", size, path + start) : path;
    }
}

bool series_arrange(struct series *series, profile_list *profiles, enum series_kind kind,
                    const char *sizes, const struct progress *progress, struct error *error)
{
    size_t count = profiles->count;
    *series = (struct series){.kind = kind};
    struct candidate *candidates = allocate(count, sizeof *candidates);
    for (size_t at = 0; at < count; at++) {
        struct candidate *candidate = &candidates[at];
        *candidate = (struct candidate){profiles->items[at], .run.workers = 1, .given_at = at,
                                        .elapsed = NAN};
        double total = failed(error) ? NAN : measure_run(candidate, progress, error);
        if (sizes)
            take_size(series, candidate, &sizes);
        candidate->length = total / candidate->run.workers;
    }
    choose_kind(series, candidates, count);
    set_labels(candidates, count);
    array_extend(&series->runs, count);
    for (size_t at = 0; at < count; at++) {
        series->runs.items[at] = candidates[at].run;
        profiles->items[series_run_at(series, at)] = candidates[at].profile;
    }
    free(candidates);
    return !failed(error);
}

void series_free(struct series *series)
{
    array_each (run, &series->runs)
        array_free(&run->counted);
    array_free(&series->runs);
    array_free(&series->warnings);
}
