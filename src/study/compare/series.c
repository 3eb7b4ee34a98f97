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

struct entrant {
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

/* A helper that polls costs as much as the run is long, and is none of the workers. A GPU stream
 * does work that they gave it. */
static id_list list_counted(struct run *run)
{
    id_list counted = {0};
    const struct worker_role *roles = run_roles(run);
    for (uint32_t thread = 0; thread < run->loaded->threads.count; thread++)
        if (roles[thread].is_worker || profile_thread(run->loaded, thread).kind != THREAD_CPU)
            array_push(&counted, thread);
    if (counted.count == run->loaded->threads.count || !run->loaded->threads.reader)
        array_free(&counted);
    return counted;
}

/* Returns the run's whole time. */
static double look_at(struct entrant *entrant, const struct progress *progress, struct error *error)
{
    const struct profile *profile = entrant->profile;
    struct run run = {0};
    double total = NAN;
    if (run_open(&run, profile, profile, (id_list){0}, progress, error)) {
        run.context = &(struct run_context){.progress = &progress, .error = error};
        run.ledger_metric = run_choose_metric(&run, true);
        entrant->run.workers = run_count_workers(&run);
        entrant->run.workers += !entrant->run.workers;
        entrant->run.counted = list_counted(&run);
        if (run.ledger_metric != NO_ID) {
            total = run.totals[column_of(run.ledger_metric, INCLUSIVE)] *
                    unit_parse(profile->metrics.items[run.ledger_metric].unit).size;
            entrant->elapsed = run_length(&run, run.ledger_metric).elapsed;
        }
        run_cache_clear(&run);
    }
    run_close(&run);
    return total;
}

static void take_size(struct series *series, struct entrant *entrant, const char **sizes)
{
    uint64_t size = 1;
    scan_decimal(sizes, &size);
    scan_literal(sizes, ",");
    if (entrant->run.workers > 1 && entrant->run.workers != size)
        array_push(&series->warnings,
                   profile_string(entrant->profile,
                                  "%s holds %u workers, but its costs are divided by %u, as "
                                  "--sizes says",
                                  entrant->profile->path, entrant->run.workers, (uint32_t)size));
    entrant->run.workers = (uint32_t)size;
}

static int by_size(const void *left, const void *right)
{
    const struct entrant *a = left;
    const struct entrant *b = right;
    return a->run.workers != b->run.workers ? ORDER(a->run.workers, b->run.workers)
                                            : ORDER(a->given_at, b->given_at);
}

/* Under weak scaling more workers do not make a run shorter, but for noise. */
static enum series_kind guess_scaling(const struct entrant *sorted, size_t count)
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

static void settle_kind(struct series *series, struct entrant *entrants, size_t count)
{
    bool are_equal = true;
    for (size_t at = 1; at < count; at++)
        are_equal &= entrants[at].run.workers == entrants->run.workers;
    if (series->kind == SERIES_KINDS && are_equal)
        series->kind = SERIES_HISTORY;
    if (series->kind == SERIES_HISTORY)
        return;
    qsort(entrants, count, sizeof *entrants, by_size);
    if (are_equal)
        array_push(&series->warnings,
                   profile_string(entrants->profile,
                                  "every run has %u worker%s, as far as its files tell; --sizes "
                                  "gives the real numbers",
                                  entrants->run.workers, entrants->run.workers > 1 ? "s" : ""));
    series->is_guessed = series->kind == SERIES_KINDS;
    if (!series->is_guessed)
        return;
    series->kind = guess_scaling(entrants, count);
    array_push(&series->warnings,
               series->kind == SERIES_STRONG
                   ? "guessed strong scaling, since more workers take less time; if the problem "
                     "grew with them, say --series=weak"
                   : "guessed weak scaling, since more workers take about as long or longer; if "
                     "the problem stayed the same, say --series=strong");
}

/* The folders and the file name that all paths share say nothing. */
static void set_labels(struct entrant *entrants, size_t count)
{
    const char *first = entrants->profile->path;
    size_t start = strlen(first);
    size_t end = start;
    for (size_t at = 1; at < count; at++) {
        const char *path = entrants[at].profile->path;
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
        const char *path = entrants[at].profile->path;
        int size = (int)strlen(path) - (int)start - (int)end;
        size -= size > 1 && path[start + (size_t)size - 1] == '/';
        entrants[at].run.label =
            size > 0 ? profile_string(entrants[at].profile, "%.*s", size, path + start) : path;
    }
}

bool series_arrange(struct series *series, profile_list *profiles, enum series_kind kind,
                    const char *sizes, const struct progress *progress, struct error *error)
{
    size_t count = profiles->count;
    *series = (struct series){.kind = kind};
    struct entrant *entrants = allocate(count, sizeof *entrants);
    for (size_t at = 0; at < count; at++) {
        struct entrant *entrant = &entrants[at];
        *entrant =
            (struct entrant){profiles->items[at], .run.workers = 1, .given_at = at, .elapsed = NAN};
        double total = failed(error) ? NAN : look_at(entrant, progress, error);
        if (sizes)
            take_size(series, entrant, &sizes);
        entrant->length = total / entrant->run.workers;
    }
    settle_kind(series, entrants, count);
    set_labels(entrants, count);
    array_extend(&series->runs, count);
    for (size_t at = 0; at < count; at++) {
        series->runs.items[at] = entrants[at].run;
        profiles->items[series_run_at(series, at)] = entrants[at].profile;
    }
    free(entrants);
    return !failed(error);
}

void series_free(struct series *series)
{
    array_each (run, &series->runs)
        array_free(&run->counted);
    array_free(&series->runs);
    array_free(&series->warnings);
}
