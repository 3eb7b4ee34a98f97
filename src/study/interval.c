#include "study/interval.h"

#include "base/array.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/scan.h"
#include "base/scan_fixed.h"
#include "base/text.h"
#include "model/profile.h"
#include "model/time/range.h"
#include "model/time/times.h"
#include "model/values.h"
#include "transform/cut_time.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A trace within these limits is read in a few hundredths of a second. */
enum { SMALL_TRACE_RECORDS = 2000000, SMALL_TRACE_SCOPES = 200000 };

/* The time may be omitted, which leaves `nanoseconds` unchanged. */
static bool scan_time(const char **at, int64_t *nanoseconds)
{
    return !**at || **at == ':' ||
           (scan_fixed(at, NANOSECOND_DECIMALS, nanoseconds) && *nanoseconds >= 0);
}

bool interval_parse(const char *text, struct time_range *range)
{
    *range = ALL_TIME;
    return scan_time(&text, &range->from) && scan_literal(&text, ":") &&
           scan_time(&text, &range->to) && !*text && range->from <= range->to;
}

bool interval_is_range(const char *text)
{
    struct time_range range;
    return interval_parse(text, &range);
}

static void print_time(FILE *out, int64_t nanoseconds)
{
    int64_t fraction = nanoseconds % NANOSECONDS_PER_SECOND;
    int decimals = NANOSECOND_DECIMALS;
    for (; decimals && fraction % 10 == 0; decimals--)
        fraction /= 10;
    fprintf(out, "%" PRId64 "%s%.*" PRId64, nanoseconds / NANOSECONDS_PER_SECOND,
            decimals ? "." : "", decimals, fraction);
}

char *interval_text(struct time_range range)
{
    struct text_stream text;
    FILE *out = text_stream_open(&text);
    if (range.from)
        print_time(out, range.from);
    putc(':', out);
    if (range.to != ALL_TIME.to)
        print_time(out, range.to);
    return text_stream_close(&text);
}

bool interval_check_times(const struct profile *profile, const char *label, struct error *error)
{
    return profile->times.reader ||
           fail(error, "%s has no timestamps; to record them: %s", label, profile->remedies.times);
}

static bool needs_trace(const struct profile *loaded, struct interval_rules rules)
{
    bool is_small = loaded->times.record_count <= SMALL_TRACE_RECORDS &&
                    loaded->tree.count <= SMALL_TRACE_SCOPES;
    return loaded->times.is_separate_metric &&
           (rules.trace == TRACE_ALWAYS || !values_cell_count(&loaded->values) ||
            (rules.trace == TRACE_IF_SMALL && is_small));
}

static void add_warnings(struct interval *interval, const struct profile *loaded,
                         struct time_extent extent)
{
    if (extent.dropped)
        array_push(&interval->warnings,
                   profile_sprintf(loaded,
                                   "%s: %" PRIu64 " of the trace's records name no known "
                                   "scope, and are left out",
                                   loaded->path, extent.dropped));
    if (interval->range.from > extent.length)
        array_push(&interval->warnings,
                   profile_sprintf(loaded,
                                   "%s: the range of time starts after the run's end at %.9g s",
                                   loaded->path, time_in_seconds(extent.length)));
    if (interval->rules.range && loaded->times.caveat)
        array_push(&interval->warnings, loaded->times.caveat);
}

/* Returns NULL on failure, and also if the trace need not be read. */
static struct profile *cut_profile(struct interval *interval, const struct profile *loaded,
                                   struct error *error)
{
    if (!interval->rules.range && !needs_trace(loaded, interval->rules))
        return NULL;
    struct time_extent extent;
    struct profile *profile = NULL;
    if (loaded->times.reader->scan(loaded->times.state, true, &extent, interval->progress, error)) {
        add_warnings(interval, loaded, extent);
        profile = interval->rules.range
                      ? cut_time(loaded, interval->range, &interval->progress, error)
                      : cut_whole_trace(loaded, &interval->progress, error);
    }
    error->is_about_input = !profile;
    return profile;
}

struct interval *interval_acquire(const profile_list *loaded, const struct reduction *reduction,
                                  struct interval_rules rules, struct interval *earlier,
                                  const struct progress *progress, struct error *error)
{
    if (earlier && earlier->reduction == reduction && earlier->rules.trace == rules.trace &&
        texts_equal(earlier->rules.range, rules.range)) {
        earlier->reference_count++;
        return earlier;
    }
    for (size_t run = 0; rules.range && run < loaded->count; run++)
        if (!interval_check_times(loaded->items[run], loaded->items[run]->path, error))
            return NULL;
    struct interval *interval = allocate(1, sizeof *interval);
    *interval =
        (struct interval){rules, ALL_TIME, reduction, .progress = progress, .reference_count = 1};
    if (rules.range)
        interval_parse(rules.range, &interval->range);
    for (size_t run = 0; run < loaded->count && !failed(error); run++) {
        struct profile *unreduced = cut_profile(interval, loaded->items[run], error);
        const struct profile *reduced = reduction->reduced.items[run];
        array_push(&interval->cut, unreduced);
        array_push(&interval->shown,
                   unreduced && reduced ? cut_apply_hiding(unreduced, reduced) : unreduced);
    }
    if (!failed(error))
        return interval;
    interval_release(interval);
    return NULL;
}

void interval_release(struct interval *interval)
{
    if (!interval || --interval->reference_count)
        return;
    for (size_t run = 0; run < interval->cut.count; run++) {
        if (interval->shown.items[run] != interval->cut.items[run])
            profile_free(interval->shown.items[run]);
        profile_free(interval->cut.items[run]);
    }
    array_free(&interval->cut);
    array_free(&interval->shown);
    array_free(&interval->warnings);
    free(interval);
}
