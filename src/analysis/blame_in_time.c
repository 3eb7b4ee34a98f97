/* Each worker's life is cut into phases of work and of waiting. A sweep over the long phases counts
 * the working and waiting workers at every moment. A second pass blames the working ones. */
#include "analysis/blame_in_time.h"

#include "analysis/attribution.h"
#include "analysis/teams.h"
#include "analysis/thresholds.h"
#include "base/array.h"
#include "base/error.h"
#include "base/index.h"
#include "base/memory.h"
#include "base/progress.h"
#include "model/time/range.h"
#include "model/time/times.h"
#include "study/threads/run_length.h"

#include <math.h>
#include <stdlib.h>

/* A moment at which workers change their state. The sums are over all time before it. */
struct edge {
    int64_t time;
    int32_t waiting, working; /* the change in the count of workers; after the sweep, the count */
    double explained;         /* the time in which at least one worker worked */
    double caused;            /* the waiting per working worker */
};

/* The waiting that has been charged to one item so far. */
struct item_blame {
    double time;
    uint32_t culprit; /* the worker that was charged most */
    double culprit_time;
    int64_t peak;        /* a moment in the span that caused the most waiting */
    double peak_waiting; /* the waiting that this span caused */
};

struct sweep {
    struct account *account;
    const struct attribution *table;
    const struct team *team;
    struct time_range window; /* the union of the team's lifetimes */
    double min_phase;         /* in nanoseconds; shorter phases are ignored */
    bool gaps_are_waits;
    span_list spans, long_spans;
    ARRAY(struct edge) edges;
    struct item_blame *blames; /* by item */
    double *charged; /* the waiting that each worker caused: [item * worker_count + worker] */
};

static bool is_working(const struct sweep *sweep, const struct span *span)
{
    return item_class(item_at(sweep->table, span->item)) == CLASS_WORK;
}

/* Drops the phase at index `first` if it is too short. Returns the index of the next phase. */
static size_t end_phase(struct sweep *sweep, size_t first)
{
    span_list *kept = &sweep->long_spans;
    if (first < kept->count &&
        (double)(array_last(kept).when.to - kept->items[first].when.from) < sweep->min_phase)
        kept->count = first;
    return kept->count;
}

static void add_span(struct sweep *sweep, size_t *first, struct span span)
{
    if (*first < sweep->long_spans.count &&
        is_working(sweep, &array_last(&sweep->long_spans)) != is_working(sweep, &span))
        *first = end_phase(sweep, *first);
    array_push(&sweep->long_spans, span);
}

/* Fills `long_spans` from the worker's long phases. Long gaps may become unrecorded spans. */
static void read_long_spans(struct sweep *sweep, uint32_t worker)
{
    const struct attribution *table = sweep->table;
    read_spans(table, thread_of_worker(table, worker), &sweep->spans);
    array_push(&sweep->spans, (struct span){{sweep->window.to, sweep->window.to}, NO_ID, NO_ID});
    sweep->long_spans.count = 0;
    size_t first = 0;
    int64_t now = sweep->window.from;
    array_each (span, &sweep->spans) {
        if (sweep->gaps_are_waits && (double)(span->when.from - now) >= sweep->min_phase)
            add_span(sweep, &first, (struct span){{now, span->when.from}, ITEM_UNRECORDED, NO_ID});
        now = span->when.to;
        if (span->item != NO_ID &&
            !(item_class(item_at(table, span->item)) & (CLASS_NO_CORE | CLASS_LOCK)))
            add_span(sweep, &first, *span);
    }
    end_phase(sweep, first);
}

static void add_edge(struct sweep *sweep, int64_t time, int32_t waiting, int32_t working)
{
    if (!sweep->edges.count || array_last(&sweep->edges).time != time)
        array_push(&sweep->edges, (struct edge){.time = time});
    struct edge *edge = &array_last(&sweep->edges);
    edge->waiting += waiting;
    edge->working += working;
    sweep->edges.count -= !edge->waiting && !edge->working; /* drops changes that cancel out */
}

static void add_edges(struct sweep *sweep, uint32_t worker)
{
    read_long_spans(sweep, worker);
    array_each (span, &sweep->long_spans) {
        bool is_work = is_working(sweep, span);
        bool is_wait = !is_work && worker != sweep->team->starter;
        add_edge(sweep, span->when.from, is_wait, is_work);
        add_edge(sweep, span->when.to, -is_wait, -is_work);
    }
}

static int by_time(const void *left, const void *right)
{
    return COMPARE(((const struct edge *)left)->time, ((const struct edge *)right)->time);
}

/* Returns the sums at a moment between this edge and the next. */
static struct edge advance_edge(struct edge edge, int64_t time)
{
    double length = edge.working ? (double)(time - edge.time) : 0;
    edge.explained += length;
    edge.caused += edge.working ? length * edge.waiting / edge.working : 0;
    edge.time = time;
    return edge;
}

/* Turns the edges' changes into running counts. Returns all the waiting that work explains. */
static double count_states(struct sweep *sweep)
{
    array_sort(&sweep->edges, by_time);
    struct edge last = {.time = sweep->window.from};
    double waiting = 0;
    array_each (edge, &sweep->edges) {
        waiting += last.working ? (double)(edge->time - last.time) * last.waiting : 0;
        last = advance_edge(last, edge->time);
        last.waiting += edge->waiting;
        last.working += edge->working;
        *edge = last;
    }
    return waiting;
}

static struct edge sums_at(const struct sweep *sweep, int64_t time)
{
    size_t low = 0;
    for (size_t high = sweep->edges.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (sweep->edges.items[middle].time <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? advance_edge(sweep->edges.items[low - 1], time) : (struct edge){0};
}

static void charge_work(struct sweep *sweep, uint32_t worker, struct span span, double time)
{
    struct item_blame *blame = &sweep->blames[span.item];
    if (!(time > 0))
        return;
    blame->time += time;
    double *charged = &sweep->charged[(size_t)span.item * sweep->table->worker_count + worker];
    *charged += time;
    blame->culprit = *charged > blame->culprit_time ? worker : blame->culprit;
    blame->culprit_time = fmax(blame->culprit_time, *charged);
    blame->peak = time > blame->peak_waiting ? span.when.to - 1 : blame->peak;
    blame->peak_waiting = fmax(blame->peak_waiting, time);
}

/* Removes waiting from an item, and any remainder from start-up. Returns the cost removed. */
static double remove_waiting(struct sweep *sweep, uint32_t worker, uint32_t item, double time)
{
    double cost = ns_to_cost(sweep->table, time);
    double explained = account_move(sweep->account, worker, item, NO_ID, cost);
    return explained + account_move(sweep->account, worker, ITEM_START_UP, NO_ID, cost - explained);
}

static double explain_worker(struct sweep *sweep, uint32_t worker)
{
    double explained = 0;
    read_long_spans(sweep, worker);
    array_each (span, &sweep->long_spans) {
        struct edge from = sums_at(sweep, span->when.from);
        struct edge to = sums_at(sweep, span->when.to);
        if (is_working(sweep, span))
            charge_work(sweep, worker, *span, to.caused - from.caused);
        else if (worker != sweep->team->starter)
            explained += remove_waiting(sweep, worker, span->item, to.explained - from.explained);
    }
    return explained;
}

/* Returns the first span that ends after the moment, or NULL. */
static const struct span *span_after(const span_list *spans, int64_t time)
{
    size_t low = 0;
    for (size_t high = spans->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (spans->items[middle].when.to <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low < spans->count ? &spans->items[low] : NULL;
}

/* A trace that pairs sends with receives says who waited for whom. Each such wait is charged to
 * the work that the other thread did meanwhile. Returns the cost that was explained. */
static double explain_messages(struct sweep *sweep)
{
    const struct attribution *table = sweep->table;
    span_list *spans = allocate(table->worker_count, sizeof *spans);
    array_each (worker, &sweep->team->members)
        read_spans(table, thread_of_worker(table, *worker), &spans[*worker]);
    double explained = 0;
    array_each (worker, &sweep->team->members) {
        array_each (wait, schedule_of(table, *worker)) {
            uint32_t late =
                wait->kind == SCHEDULE_WAITS_FOR ? table->lanes.of_thread[wait->number] : NO_ID;
            const struct span *call = span_after(&spans[*worker], wait->when.from);
            if (late == NO_ID || !call || is_working(sweep, call))
                continue;
            for (const struct span *span = span_after(&spans[late], wait->when.from);
                 span && span <= &array_last(&spans[late]) && span->when.from < wait->when.to;
                 span++) {
                struct time_range when = time_intersection(span->when, wait->when);
                double time = is_working(sweep, span) ? (double)(when.to - when.from) : 0;
                charge_work(sweep, late, (struct span){when, span->item, span->charge}, time);
                explained += remove_waiting(sweep, *worker, call->item, time);
            }
        }
    }
    for (uint32_t worker = 0; worker < table->worker_count; worker++)
        array_free(&spans[worker]);
    free(spans);
    return explained;
}

/* Returns an item that a member waits in at a moment, or ITEM_UNRECORDED. It prefers a wait with
 * the user's code on its stack, but reading spans is slow, so after two members any wait will do.
 */
static uint32_t wait_item_at(struct sweep *sweep, int64_t time)
{
    const struct attribution *table = sweep->table;
    uint32_t found = ITEM_UNRECORDED;
    array_each (worker, &sweep->team->members) {
        read_spans(table, thread_of_worker(table, *worker), &sweep->spans);
        const struct span *span = span_after(&sweep->spans, time);
        if (!span || span->when.from > time || item_class(item_at(table, span->item)) != CLASS_WAIT)
            continue;
        found = span->item;
        if (item_at(table, found)->is_user_code || worker > sweep->team->members.items + 1)
            break;
    }
    return found;
}

/* Samples and spans never agree exactly, so the delays are scaled to add up to `explained`. */
static void add_delays(struct sweep *sweep, double explained)
{
    double time = 0;
    for (size_t item = 0; item < sweep->table->items.count; item++)
        time += sweep->blames[item].time;
    for (uint32_t item = 0; item < sweep->table->items.count; item++) {
        struct item_blame blame = sweep->blames[item];
        if (!(blame.time > 0))
            continue;
        uint32_t culprit = blame.culprit_time > MAJORITY * blame.time ? blame.culprit : NO_ID;
        uint32_t wait =
            blame.time >= NEGLIGIBLE * time ? wait_item_at(sweep, blame.peak) : ITEM_UNRECORDED;
        array_push(&sweep->account->delays,
                   (struct delay){sweep->team, item, culprit, wait,
                                  account_is_serial(sweep->account, sweep->team, item),
                                  .waiting = blame.time * (explained / time)});
    }
}

static bool has_paired_messages(const struct sweep *sweep)
{
    if (!sweep->table->run->loaded->times.schedules)
        return false;
    array_each (worker, &sweep->team->members)
        array_each (record, schedule_of(sweep->table, *worker))
            if (record->kind == SCHEDULE_WAITS_FOR)
                return true;
    return false;
}

/* Runs both passes and returns the cost explained, or 0 if that would not exceed `threshold`. */
static double explain_team(struct sweep *sweep, double threshold)
{
    const struct ledger *ledger = sweep->table->ledger;
    const struct team *team = sweep->team;
    size_t count = team->members.count + (team->starter != NO_ID);
    double explained = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t at = 0; at < count; at++) {
            uint32_t worker = at < team->members.count ? team->members.items[at] : team->starter;
            if (!progress_report(ledger->progress, "reading times", -1, ledger->error))
                return 0;
            if (pass == 0)
                add_edges(sweep, worker);
            else
                explained += explain_worker(sweep, worker);
        }
        if (pass == 0 && ns_to_cost(sweep->table, count_states(sweep)) <= threshold)
            return 0;
    }
    return explained;
}

bool blame_in_time(struct account *account, const struct team *team, double by_totals)
{
    const struct attribution *table = account->table;
    if (!table->lifetimes || table->run->loaded->times.clocks_disagree)
        return false;
    struct sweep sweep = {account, table, team, .window = {INT64_MAX, 0}};
    sweep.min_phase =
        fmax((table->is_cpu_time ? SHORTEST_CPU_PHASE : SHORTEST_WAIT) * NANOSECONDS_PER_SECOND,
             SAMPLES_IN_A_ROW * cost_to_ns(table, table->period));
    array_each (worker, &team->members)
        sweep.window = time_union(sweep.window, table->lifetimes[*worker]);
    if (team->starter != NO_ID)
        sweep.window = time_union(sweep.window, table->lifetimes[team->starter]);
    /* If the union of the lifetimes is longer than the run, the ranks' clocks disagree. */
    uint32_t thread = thread_of_worker(table, team->members.items[0]);
    double recorded_time = (double)run_time_recorded(table->run, thread, sweep.window);
    if (NEARLY_ALL * recorded_time > cost_to_ns(table, table->length))
        return false;

    /* Unless the team lacks cores, some member runs at nearly every moment, and gaps are waits. */
    double recorded = worker_stats(&team->members, table->totals).sum;
    recorded += team->starter == NO_ID ? 0 : table->totals[team->starter];
    sweep.gaps_are_waits = !table->is_cpu_time || recorded >= NEARLY_ALL * table->length;
    sweep.blames = allocate(table->items.count, sizeof *sweep.blames);
    sweep.charged = allocate(table->items.count * table->worker_count, sizeof *sweep.charged);
    double margin = NEGLIGIBLE * table->length * (double)team->members.count;
    double explained = has_paired_messages(&sweep) ? explain_messages(&sweep)
                                                   : explain_team(&sweep, by_totals + margin);
    if (explained > 0)
        add_delays(&sweep, explained);
    free(sweep.charged);
    free(sweep.blames);
    array_free(&sweep.edges);
    array_free(&sweep.long_spans);
    array_free(&sweep.spans);
    return explained > 0;
}
