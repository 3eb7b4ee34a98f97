#include "load/gpgpu/statistics.h"

#include "base/error.h"
#include "base/index.h"
#include "base/input.h"
#include "base/memory.h"
#include "base/scan.h"
#include "load/formula.h"
#include "model/profile.h"
#include "model/values.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const struct metric known_counters[] = {
    {"count", "instructions", .description = "threads that reached the instruction"},
    {"latency", "cycles", .description = "from issue to completion, summed over threads"},
    {"dram_traffic", "bytes", .description = "the size of the DRAM requests"},
    {"smem_bk_conflicts", "cycles", .description = "bank cycles of shared-memory accesses"},
    {"smem_warp", "warps", .description = "warp accesses to shared memory"},
    {"gmem_access_generated", "accesses", .description = "global requests left after coalescing"},
    {"gmem_warp", "warps", .description = "warp accesses to global memory"},
    {"exposed_latency", "cycles", .description = "stalls charged to loads in flight"},
    {"warp_divergence", "branches", .description = "times that a warp split"},
};

static const struct ratio {
    const char *dividend, *divisor;
    struct metric metric;
} ratios[] = {
    {"latency",
     "count",
     {"latency per instruction", "cycles",
      .description = "under 10 for arithmetic; hundreds mean waiting for memory"}},
    {"smem_bk_conflicts",
     "smem_warp",
     {"smem conflict ways", .description = "1 is free of bank conflicts, 32 is the worst"}},
    {"gmem_access_generated",
     "gmem_warp",
     {"gmem accesses per warp", .description = "1 to 4 is coalesced, 32 is scattered"}},
};

static uint32_t find_metric(const struct profile *profile, const char *name)
{
    for (uint32_t metric = 0; metric < profile->metrics.count; metric++)
        if (strcmp(profile->metrics.items[metric].name, name) == 0)
            return metric;
    return NO_ID;
}

static uint32_t add_counter(struct profile *profile, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(known_counters); i++)
        if (strcmp(known_counters[i].name, name) == 0)
            return profile_add_metric(profile, known_counters[i]);
    return profile_add_metric(profile, (struct metric){.name = name});
}

struct reader {
    struct statistics *statistics;
    struct profile *profile;
    struct input *input;
    id_list columns;        /* by column of the table: its metric */
    bool rows_end_in_blank; /* the previous row did, so a row that does not may be truncated */
};

static bool read_header(struct reader *reader, const char *at)
{
    struct profile *profile = reader->profile;
    struct map seen = {0};
    reader->columns.count = 0;
    for (size_t size; at = skip_blanks(at), (size = strcspn(at, " \t")); at += size) {
        const char *name = profile_text(profile, profile_intern_bytes(profile, at, size));
        uint32_t metric = find_metric(profile, name);
        if (metric == NO_ID)
            metric = add_counter(profile, name);
        if (!profile_is_ok(profile))
            break;
        if (map_get(&seen, metric) != NO_ID) {
            input_fail(reader->input, "the column %s is named twice", name);
            break;
        }
        map_put(&seen, metric, 0);
        array_push(&reader->columns, metric);
    }
    map_free(&seen);
    return reader->columns.count || input_fail(reader->input, "the header names no column");
}

static bool fail_row(const struct reader *reader, const char *cause)
{
    return input_fail(reader->input, "%s%s", reader->input->line_lacks_newline ? "truncated: " : "",
                      cause);
}

static bool read_values(struct reader *reader, const char *at)
{
    array_each (metric, &reader->columns) {
        uint64_t value;
        at = skip_blanks(at);
        if (!*at)
            return fail_row(reader, "the row has fewer values than the header has columns");
        if (!scan_decimal(&at, &value) || (*at && !is_blank(*at)))
            return input_fail(reader->input, "a value is not an unsigned 64-bit number");
        if (value)
            array_push(&reader->statistics->counters, (struct counter){*metric, (double)value});
    }
    if (*skip_blanks(at))
        return input_fail(reader->input, "the row has more values than the header has columns");
    if (reader->input->line_lacks_newline && reader->rows_end_in_blank && !*at)
        profile_warn_incomplete(reader->profile, "%s:%" PRIu64 ": the last value may be truncated",
                                reader->input->name, reader->input->line);
    reader->rows_end_in_blank = *at != '\0';
    return true;
}

/* A row has the form "PTXFILE LINE : VALUE...". The file's name may hold blanks and colons. */
static bool read_row(struct reader *reader, const char *line)
{
    const char *colon = strrchr(line, ':');
    const char *number = line + (colon ? trimmed_size(line, (size_t)(colon - line)) : 0);
    while (number > line && is_digit(number[-1]))
        number--;
    size_t name_size = trimmed_size(line, (size_t)(number - line));
    uint64_t ptx_line;
    if (!colon || line + name_size == number || !scan_decimal(&number, &ptx_line) ||
        ptx_line > UINT32_MAX)
        return fail_row(reader, "expected a row of the form PTXFILE LINE : VALUE...");

    struct statistics *statistics = reader->statistics;
    size_t first = statistics->counters.count;
    if (!read_values(reader, colon + 1))
        return false;
    profile_has_room(reader->profile, statistics->rows.count);
    array_push(&statistics->rows,
               (struct statistics_row){profile_intern_bytes(reader->profile, line, name_size),
                                       (uint32_t)ptx_line, first, statistics->counters.count});
    return true;
}

static int by_place(const void *left, const void *right)
{
    const struct statistics_row *a = left;
    const struct statistics_row *b = right;
    return COMPARE(map_key(a->ptx_name, a->line), map_key(b->ptx_name, b->line));
}

bool statistics_read(struct statistics *statistics, struct load *load, struct input *input)
{
    struct reader reader = {statistics, load->profile, .input = input};
    for (const char *line; (line = load_line(load, input, NULL));) {
        line = skip_blanks(line);
        if (scan_literal(&line, STATISTICS_HEADER))
            read_header(&reader, line);
        else if (*line && reader.columns.count)
            read_row(&reader, line);
    }
    if (!statistics->rows.count)
        input_fail(input, "only the header and no rows: the file is truncated, or the run was "
                          "functional or trace-driven, which records no line statistics");
    array_sort(&statistics->rows, by_place);
    array_free(&reader.columns);
    input_close(input);
    return !failed(load->error);
}

void statistics_free(struct statistics *statistics)
{
    array_free(&statistics->rows);
    array_free(&statistics->counters);
}

static void add_ratio(struct profile *profile, const struct ratio *ratio)
{
    uint32_t dividend = find_metric(profile, ratio->dividend);
    uint32_t divisor = find_metric(profile, ratio->divisor);
    if (dividend == NO_ID || divisor == NO_ID)
        return;
    struct metric metric = ratio->metric;
    metric.no_percent = true;
    char *formula = format_text("$%" PRIu32 " / $%" PRIu32, dividend, divisor);
    add_formula_metric(profile, metric, formula);
    free(formula);
}

void statistics_finish_metrics(struct profile *profile)
{
    /* Latency shows where the time goes, and the ratios show why. The other counters are hidden to
     * leave room for those columns. */
    uint32_t latency = find_metric(profile, "latency");
    if (latency != NO_ID &&
        values_get(&profile->values, TOTAL_SLOT, column_index(latency, INCLUSIVE)) > 0) {
        profile->default_metric = latency;
        for (uint32_t metric = 0; metric < profile->metrics.count; metric++)
            profile->metrics.items[metric].hidden[INCLUSIVE] = metric != latency;
    }
    for (size_t i = 0; i < COUNT_OF(ratios); i++)
        add_ratio(profile, &ratios[i]);
    /* There are no calls, so the exclusive columns would only repeat the inclusive ones. */
    array_each (metric, &profile->metrics)
        metric->hidden[EXCLUSIVE] = true;
}
