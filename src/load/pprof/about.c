#include "load/pprof/about.h"

#include "base/error.h"
#include "base/index.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/protobuf.h"
#include "base/text.h"
#include "load/pprof/fields.h"
#include "model/metric.h"
#include "model/profile.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <time.h>

static const char *null_if_empty(const char *text)
{
    return *text ? text : NULL;
}

static struct metric parse_value_type(struct proto *proto, struct bytes message)
{
    const char *name = proto_text_in(proto, message, TYPE_NAME);
    return (struct metric){*name ? name : "samples",
                           .unit = null_if_empty(proto_text_in(proto, message, TYPE_UNIT))};
}

/* The file has one period, which applies to the sample types with the same unit. A plain count must
 * have the same name too, and a count of samples always has the period 1. */
static void set_periods(struct proto *proto, metric_list *types)
{
    struct metric sampled = {0};
    struct wire_field field;
    for (struct bytes rest = proto->all;
         proto_next_numbered(proto, &rest, PROFILE_PERIOD_TYPE, &field);)
        sampled = parse_value_type(proto, field.bytes);
    int64_t period = (int64_t)proto_number(proto, proto->all, PROFILE_PERIOD);
    array_each (type, types) {
        bool is_count = !type->unit || strcmp(type->unit, "count") == 0;
        if (is_count && strcmp(type->name, "samples") == 0)
            type->period = 1;
        else if (period > 1 && texts_equal(type->unit, sampled.unit) &&
                 (!is_count || texts_equal(type->name, sampled.name)))
            type->period = (double)period;
    }
}

/* Applies the details of each metric that a file written by proftree has. */
static void restore_metrics(struct proto *proto, metric_list *types)
{
    struct bytes rest = proto->all;
    struct wire_field field;
    for (size_t at = 0;
         at < types->count && proto_next_numbered(proto, &rest, PROFILE_METRIC, &field); at++) {
        struct metric *type = &types->items[at];
        double period = wire_double(
            (struct wire_field){.value = proto_number(proto, field.bytes, METRIC_PERIOD)});
        type->unit = null_if_empty(proto_text_in(proto, field.bytes, METRIC_UNIT));
        type->description = null_if_empty(proto_text_in(proto, field.bytes, METRIC_DESCRIPTION));
        type->period = period > 0 && isfinite(period) ? period : 0;
        type->is_sampled = proto_number(proto, field.bytes, METRIC_FLAGS) & IS_SAMPLED;
    }
}

/* Returns the type's metric. Only the first `earlier_count` metrics, those of earlier files, are
 * searched, since one file may have two types of the same name. */
static uint32_t find_or_add_metric(struct proto *proto, struct metric type, size_t earlier_count)
{
    const metric_list *metrics = &proto->profile->metrics;
    for (uint32_t at = 0; at < earlier_count; at++) {
        if (strcmp(metrics->items[at].name, type.name) != 0)
            continue;
        if (!texts_equal(metrics->items[at].unit, type.unit))
            fail(proto->input->error, "%s: %s has another unit than in the earlier files",
                 proto->input->name, type.name);
        return at;
    }
    return profile_add_metric(proto->profile, type);
}

bool about_read_metrics(struct proto *proto, id_list *metrics)
{
    const char *preferred = proto_text_in(proto, proto->all, PROFILE_DEFAULT_TYPE);
    metric_list types = {0};
    struct wire_field field;
    for (struct bytes rest = proto->all; proto_next_numbered(proto, &rest, PROFILE_TYPE, &field);)
        if (types.count < LIMIT_METRICS)
            array_push(&types, parse_value_type(proto, field.bytes));
        else
            profile_fail_limit(proto->profile, "metrics", LIMIT_METRICS);
    if (!types.count)
        return proto_fail(proto, "the file names no type of sample");
    set_periods(proto, &types);
    restore_metrics(proto, &types);

    /* As in pprof, the default is the last type unless the file names one. It is added first, so
     * that it is shown first. */
    size_t default_type = types.count - 1;
    for (size_t at = 0; at < types.count; at++)
        default_type = strcmp(types.items[at].name, preferred) == 0 ? at : default_type;
    size_t earlier_count = proto->profile->metrics.count;
    array_extend(metrics, types.count);
    metrics->items[default_type] =
        find_or_add_metric(proto, types.items[default_type], earlier_count);
    for (size_t at = 0; at < types.count; at++)
        if (at != default_type)
            metrics->items[at] = find_or_add_metric(proto, types.items[at], earlier_count);
    array_free(&types);
    return !failed(proto->input->error);
}

static void add_time_fact(struct profile *profile, uint64_t nanoseconds)
{
    time_t seconds = (time_t)(nanoseconds / 1000000000);
    struct tm parts;
    char text[sizeof "2000-01-01 00:00:00 UTC"];
    if (gmtime_r(&seconds, &parts) && strftime(text, sizeof text, "%F %T UTC", &parts))
        profile_add_fact(profile, "pprof", "recorded", "%s", text);
}

/* Many fields may refer to one long string, so unlike profile_add_fact, this makes no copies. */
static void add_fact(struct profile *profile, const char *section, const char *name,
                     const char *value)
{
    array_push(&profile->facts, (struct fact){section, name, value});
}

static void add_comments(struct proto *proto, struct wire_field field)
{
    number_list strings = {0};
    proto_append(proto, field, &strings);
    array_each (string, &strings)
        add_fact(proto->profile, "pprof", "comment",
                 profile_text(proto->profile, proto_name(proto, *string)));
    array_free(&strings);
}

static void add_period_fact(struct proto *proto, struct bytes type)
{
    struct metric sampled = parse_value_type(proto, type);
    int64_t period = (int64_t)proto_number(proto, proto->all, PROFILE_PERIOD);
    if (period)
        profile_add_fact(proto->profile, "pprof", "period", "%" PRId64 " %s of %s", period,
                         sampled.unit ? sampled.unit : "units", sampled.name);
}

static void add_caveat(struct profile *profile, const char *text, bool is_exact)
{
    bool is_from_graph = strcmp(text, CAVEAT_FROM_GRAPH) == 0;
    bool is_from_flat = strcmp(text, CAVEAT_FROM_FLAT) == 0;
    if (is_exact && (is_from_graph || is_from_flat))
        return;
    array_push(&profile->caveats, text);
    profile->has_estimated_stacks |= is_from_graph;
    if (is_from_flat)
        array_each (metric, &profile->metrics)
            metric->lacks_side[INCLUSIVE] = true;
}

static void read_fact_field(struct proto *proto, struct wire_field field, bool is_exact)
{
    struct profile *profile = proto->profile;
    if (field.number == PROFILE_TIME && field.value)
        add_time_fact(profile, field.value);
    else if (field.number == PROFILE_DURATION && field.value)
        profile_add_fact(profile, "pprof", "duration", "%g s", (double)field.value / 1e9);
    else if (field.number == PROFILE_COMMENT)
        add_comments(proto, field);
    else if (field.number == PROFILE_TITLE && field.value)
        profile->title = profile_text(profile, proto_name(proto, field.value));
    else if (field.number == PROFILE_SUMMED_WORKERS && field.value <= INT32_MAX)
        profile->summed_workers = (uint32_t)field.value;
    else if (field.number == PROFILE_CAVEAT)
        add_caveat(profile, profile_text(profile, proto_name(proto, field.value)), is_exact);
    else if (field.number == PROFILE_FACT)
        add_fact(profile, proto_text_in(proto, field.bytes, FACT_SECTION),
                 proto_text_in(proto, field.bytes, FACT_NAME),
                 proto_text_in(proto, field.bytes, FACT_VALUE));
}

void about_read_facts(struct proto *proto, bool is_exact)
{
    struct bytes period_type = {0};
    struct wire_field field;
    for (struct bytes rest = proto->all; proto_next(proto, &rest, &field);) {
        period_type = field.number == PROFILE_PERIOD_TYPE ? field.bytes : period_type;
        read_fact_field(proto, field, is_exact);
    }
    add_period_fact(proto, period_type);
}

void about_read_elapsed(struct proto *proto)
{
    struct profile *profile = proto->profile;
    double elapsed =
        wire_double((struct wire_field){.value = proto_number(proto, proto->all, PROFILE_ELAPSED)});
    if (isfinite(elapsed))
        profile->stated_elapsed = fmax(profile->stated_elapsed, elapsed);
    const char *incomplete = proto_text_in(proto, proto->all, PROFILE_INCOMPLETE);
    if (*incomplete)
        profile_warn_incomplete(profile, "%s was saved from an incomplete run: %s",
                                proto->input->name, incomplete);
}

bool about_is_from_proftree(struct proto *proto)
{
    struct bytes rest = proto->all;
    return proto_next_numbered(proto, &rest, PROFILE_TITLE, &(struct wire_field){0});
}
