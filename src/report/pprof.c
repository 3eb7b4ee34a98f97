#include "report/pprof.h"

#include "base/array.h"
#include "base/error.h"
#include "base/index.h"
#include "base/memory.h"
#include "base/protobuf.h"
#include "load/pprof/fields.h"
#include "model/profile.h"
#include "model/threads/thread.h"
#include "model/unit.h"
#include "report/pprof_code.h"
#include "report/pprof_exact.h"
#include "report/stack_tally.h"
#include "study/stack_costs.h"
#include "study/study.h"
#include "study/threads/run_cache.h"
#include "study/threads/run_length.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

static const char threads_dropped_warning[] =
    "kept without its ranks and threads, since they do not add up to the total";

struct sample_type {
    double factor; /* converts a value to the unit in which it is written */
    double carry;  /* the rounding error so far, which is added to the next value */
};

struct writer {
    const struct stack_costs *costs;
    struct pprof_code *code;
    FILE *file;
    z_stream zip;
    wire_buffer out, message, inner; /* bytes to compress, a message, and one nested in it */
    struct sample_type *types;
    uint32_t *labels; /* by thread: the index of its label's string */
    uint32_t label_key;
};

static void compress_pending(struct writer *writer, int flush_mode)
{
    unsigned char block[1 << 16];
    writer->zip.next_in = writer->out.items;
    writer->zip.avail_in = (uInt)writer->out.count;
    do {
        writer->zip.next_out = block;
        writer->zip.avail_out = sizeof block;
        deflate(&writer->zip, flush_mode);
        fwrite(block, 1, sizeof block - writer->zip.avail_out, writer->file);
    } while (!writer->zip.avail_out);
    writer->out.count = 0;
}

static void put_string(struct writer *writer, unsigned field, const char *text)
{
    wire_put_nonzero(&writer->message, field, pprof_string(writer->code, text));
}

static void put_field(void *state, unsigned field, wire_buffer *message)
{
    enum { COMPRESS_AFTER_BYTES = 1 << 16 };
    struct writer *writer = state;
    wire_put_message(&writer->out, field, message);
    if (writer->out.count > COMPRESS_AFTER_BYTES)
        compress_pending(writer, Z_NO_FLUSH);
}

static void finish_message(struct writer *writer, unsigned field)
{
    put_field(writer, field, &writer->message);
}

static unsigned metric_flags(const struct metric *metric)
{
    return metric->is_sampled * IS_SAMPLED | metric->lacks_side[INCLUSIVE] * LACKS_INCLUSIVE |
           metric->lacks_side[EXCLUSIVE] * LACKS_EXCLUSIVE | metric->no_propagation * STAYS_LOCAL |
           metric->is_net * IS_NET | metric->may_exceed_total * MAY_EXCEED_TOTAL |
           metric->no_threads * HAS_NO_THREADS;
}

/* Times are written as nanoseconds and sizes as bytes, since viewers scale those. The sort metric
 * comes last, since speedscope shows only the last type. */
static void put_types(struct writer *writer)
{
    static const char *const units[] = {[DIMENSION_UNITLESS] = "count",
                                        [DIMENSION_TIME] = "nanoseconds",
                                        [DIMENSION_BYTES] = "bytes"};
    const id_list *listed = &writer->costs->metrics;
    const struct metric *metrics = writer->costs->stacks->metrics.items;
    for (size_t at = 0; at < listed->count; at++) {
        const struct metric *metric = &metrics[listed->items[at]];
        struct unit unit = unit_parse(metric->unit);
        writer->types[at] = (struct sample_type){unit.size, 0};
        put_string(writer, TYPE_NAME, metric->name);
        put_string(writer, TYPE_UNIT, units[unit.dimension]);
        finish_message(writer, PROFILE_TYPE);

        put_string(writer, METRIC_UNIT,
                   unit.dimension == DIMENSION_UNITLESS ? metric->unit : units[unit.dimension]);
        wire_put_double(&writer->message, METRIC_PERIOD, metric->period * unit.size);
        put_string(writer, METRIC_DESCRIPTION, metric->description);
        wire_put_nonzero(&writer->message, METRIC_FLAGS, metric_flags(metric));
        finish_message(writer, PROFILE_METRIC);
    }
    wire_put_nonzero(&writer->out, PROFILE_DEFAULT_TYPE,
                     pprof_string(writer->code, metrics[array_last(listed)].name));
}

/* Writes a caveat twice: in proftree's own field, and as a pprof comment, which other programs
 * show. NULL writes nothing. */
static void put_caveat(struct writer *writer, const char *text)
{
    wire_put_nonzero(&writer->out, PROFILE_CAVEAT, pprof_string(writer->code, text));
    wire_put_nonzero(&writer->out, PROFILE_COMMENT, pprof_string(writer->code, text));
}

static void put_facts(struct writer *writer, struct run *run)
{
    const struct profile *loaded = run->loaded;
    wire_put_varint(&writer->out, PROFILE_TITLE, pprof_string(writer->code, loaded->title));
    /* Without a thread for each worker, a reader of the file could not count the workers. */
    if (loaded->threads.count == 1 || !writer->costs->threads.count)
        wire_put_nonzero(&writer->out, PROFILE_SUMMED_WORKERS, run_count_workers(run));
    array_each (fact, &loaded->facts) {
        put_string(writer, FACT_SECTION, fact->section);
        put_string(writer, FACT_NAME, fact->name);
        put_string(writer, FACT_VALUE, fact->value);
        finish_message(writer, PROFILE_FACT);
    }
    array_each (caveat, &loaded->caveats)
        wire_put_nonzero(&writer->out, PROFILE_CAVEAT, pprof_string(writer->code, *caveat));
    double elapsed = run_length(run, array_last(&writer->costs->metrics)).elapsed;
    if (elapsed > 0)
        wire_put_double(&writer->out, PROFILE_ELAPSED, elapsed);
    wire_put_nonzero(&writer->out, PROFILE_INCOMPLETE,
                     pprof_string(writer->code, profile_why_incomplete(loaded)));
    const char *lossy_caveat = writer->costs->unfolded ? CAVEAT_FROM_GRAPH
                               : loaded->why_no_calls  ? CAVEAT_FROM_FLAT
                                                       : NULL;
    put_caveat(writer, lossy_caveat);
    if (writer->costs->drops_threads)
        put_caveat(writer, threads_dropped_warning);
}

static void put_number(struct writer *writer, unsigned field, int64_t number)
{
    if (number != UNKNOWN_NUMBER)
        wire_put_varint(&writer->message, field, (uint64_t)number);
}

static void put_threads(struct writer *writer)
{
    const struct profile *profile = writer->costs->stacks;
    struct map used_labels = {0};
    array_each (thread, &writer->costs->threads) {
        struct thread identity = profile_thread(profile, *thread);
        uint32_t label = pprof_string(writer->code, identity.label);
        /* Samples refer to their thread by its label, so each label is made unique. */
        while (!label || map_get(&used_labels, label) != NO_ID) {
            identity.label = profile_sprintf(profile, "%s #%u", identity.label, *thread);
            label = pprof_string(writer->code, identity.label);
        }
        map_put(&used_labels, label, *thread);
        writer->labels[*thread] = label;
        wire_put_nonzero(&writer->message, IDENTITY_LABEL, label);
        put_string(writer, IDENTITY_NODE, identity.node);
        put_number(writer, IDENTITY_RANK, identity.rank);
        put_string(writer, IDENTITY_FILE, identity.file);
        put_number(writer, IDENTITY_PROCESS, identity.process);
        put_number(writer, IDENTITY_NUMBER, identity.number);
        put_string(writer, IDENTITY_COMMAND, identity.command);
        wire_put_nonzero(&writer->message, IDENTITY_KIND,
                         POSITION_IN(stored_thread_kinds, identity.kind));
        wire_put_nonzero(&writer->message, IDENTITY_IS_DUPLICATE, identity.is_duplicate);
        finish_message(writer, PROFILE_THREAD);
    }
    map_free(&used_labels);
}

/* pprof's values are integers. If rounding changes any of a sample's, its exact values are written
 * as well, in a field of proftree's own. */
static void put_values(struct writer *writer, const double *values)
{
    const double max_value = 0x1p63 - 0x1p10; /* the largest double that fits an int64_t */
    const double tolerance = 1e-12;
    size_t count = writer->costs->metrics.count;
    bool is_inexact = false;
    for (size_t at = 0; at < count; at++) {
        struct sample_type *type = &writer->types[at];
        double exact = values[at] * type->factor;
        double clamped = fmax(-max_value, fmin(max_value, exact));
        double rounded = exact == 0 ? 0 : round(clamped + type->carry);
        /* The carry must not turn a positive cost into a negative one. */
        rounded = exact > 0 ? fmax(rounded, 0) : rounded;
        type->carry += clamped - rounded;
        is_inexact |= fabs(rounded - exact) > tolerance * fabs(exact);
        wire_add_varint(&writer->inner, (uint64_t)(int64_t)rounded);
    }
    wire_put_message(&writer->message, SAMPLE_VALUES, &writer->inner);
    for (size_t at = 0; is_inexact && at < count; at++)
        wire_add_double(&writer->inner, values[at] * writer->types[at].factor);
    if (is_inexact)
        wire_put_message(&writer->message, SAMPLE_EXACT_VALUES, &writer->inner);
}

static void put_sample(void *state, const struct stack_cost *cost)
{
    struct writer *writer = state;
    pprof_add_stack(writer->code, cost->scope, &writer->inner);
    if (writer->inner.count)
        wire_put_message(&writer->message, SAMPLE_LOCATIONS, &writer->inner);
    put_values(writer, cost->values);
    if (cost->thread != NO_ID) {
        wire_put_nonzero(&writer->inner, LABEL_KEY, writer->label_key);
        wire_put_nonzero(&writer->inner, LABEL_TEXT, writer->labels[cost->thread]);
        wire_put_message(&writer->message, SAMPLE_LABEL, &writer->inner);
    }
    if (!isnan(cost->calls))
        wire_put_double(&writer->message, SAMPLE_CALLS, cost->calls);
    finish_message(writer, PROFILE_SAMPLE);
}

static void write_costs(struct study *study, struct stack_costs *costs, FILE *file)
{
    enum { GZIP_WINDOW = MAX_WBITS + 16, MEMORY_LEVEL = 8 };
    struct writer writer = {
        costs, .file = file, .types = allocate(costs->metrics.count, sizeof *writer.types),
        .labels = allocate(costs->stacks->threads.count, sizeof *writer.labels)};
    if (deflateInit2(&writer.zip, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW, MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        out_of_memory();
    writer.code = pprof_code_new(costs->stacks, &writer.out);
    writer.label_key = pprof_string(writer.code, "thread");
    pprof_add_main_mapping(writer.code, study->runs[THIS_RUN].loaded->title);
    put_types(&writer);
    put_facts(&writer, &study->runs[THIS_RUN]);
    put_threads(&writer);
    /* After a failure the gzip stream is left unfinished, so that no reader mistakes the file for a
     * complete one. */
    if (stack_costs_walk(costs, put_sample, &writer, study->progress, &study->error) &&
        (!costs->are_lossy ||
         pprof_put_exact(costs, (struct exact_output){writer.code, put_field, &writer},
                         study->progress, &study->error)))
        compress_pending(&writer, Z_FINISH);

    deflateEnd(&writer.zip);
    pprof_code_free(writer.code);
    array_free(&writer.out);
    array_free(&writer.message);
    array_free(&writer.inner);
    free(writer.types);
    free(writer.labels);
}

struct frame_counter {
    uint32_t *depths; /* by scope */
    struct stack_tally tally;
};

static void count_sample(void *state, const struct stack_cost *cost)
{
    struct frame_counter *counter = state;
    stack_tally_add(&counter->tally, counter->depths[cost->scope]);
}

static bool fits_limit(struct study *study, struct stack_costs *costs)
{
    struct frame_counter counter = {.depths = stack_tally_depths(&costs->stacks->tree)};
    bool fits = !counter.depths ||
                (stack_costs_walk(costs, count_sample, &counter, study->progress, &study->error) &&
                 stack_tally_fits(counter.tally, "shorten the recursion with --hide or --collapse",
                                  &study->error));
    free(counter.depths);
    return fits;
}

void report_pprof(struct report *report)
{
    struct study *study = report->view->study;
    uint32_t metric = report->view->order.metric;
    metric = metric == NO_ID ? NO_ID : study->infos.items[metric].base;
    if (metric >= study_profile(study)->metrics.count || !study->infos.items[metric].adds_up)
        metric = study->first_metric;
    struct stack_costs costs;
    if (stack_costs_open(&costs, &study->runs[THIS_RUN], metric, study->progress, &study->error) &&
        fits_limit(study, &costs))
        write_costs(study, &costs, report->out);
    if (costs.drops_threads && !failed(&study->error))
        array_push(&study->warnings, threads_dropped_warning);
    stack_costs_close(&costs);
}
