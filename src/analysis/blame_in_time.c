/* Each worker's life is cut into long periods of work and of waiting. One sweep over their edges
 * counts the working and the waiting workers at every moment. A second pass charges each span. */
#include "analysis/blame_in_time.h"

#include "analysis/attribution.h"
#include "analysis/teams.h"
#include "analysis/thresholds.h"
#include "base/array.h"
#include "base/error.h"
#include "base/index.h"
#include "base/memory.h"
#include "base/progress.h"
#include "model/time/times.h"
#include "study/threads/run_length.h"

#include <math.h>
#include <stdlib.h>

/* A moment at which workers change their state. The sums are over all time before it. */
struct edge {
    int64_t time;
    int32_t waiting, working; /* the change in the count of workers; after the sweep, the count */
    double explained;         /* the time in which somebody worked */
    double caused;            /* the waiting that one worker would cause by working all along */
};

/* The waiting that has been charged to one item so far. */
struct tally {
    double time;
    double of_worker, of_culprit; /* the present worker's part, and the largest so far */
    uint32_t last_worker, culprit;
    int64_t peak; /* a moment in the span that caused the most waiting */
    double at_peak;
};

struct sweep {
    struct account *account;
    const struct attribution *table;
    const struct team *team;
    struct time_range window;
    double shortest; /* nanoseconds */
    bool gaps_are_waits;
    span_list spans, periods;
    ARRAY(struct edge) edges;
    struct tally *tallies; /* by item */
};

static bool is_working(const struct sweep *sweep, const struct span *span)
{
    return item_class(item_at(sweep->table, span->item)) == CLASS_WORK;
}

/* Drops the period that starts at `first` if it is too short. Returns the next one's start. */
static size_t end_period(struct sweep *sweep, size_t first)
{
    span_list *kept = &sweep->periods;
    if (first < kept->count &&
        (double)(array_last(kept).when.to - kept->items[first].when.from) < sweep->shortest)
        kept->count = first;
    return kept->count;
}

static void add_span(struct sweep *sweep, size_t *first, struct span span)
{
    if (*first < sweep->periods.count &&
        is_working(sweep, &array_last(&sweep->periods)) != is_working(sweep, &span))
        *first = end_period(sweep, *first);
    array_push(&sweep->periods, span);
}

/* Fills `periods` with the spans of the worker's long periods. Long gaps may become pauses. */
static void read_periods(struct sweep *sweep, uint32_t worker)
{
    const struct attribution *table = sweep->table;
    read_spans(table, thread_of_worker(table, worker), &sweep->spans);
    array_push(&sweep->spans, (struct span){{sweep->window.to, sweep->window.to}, NO_ID, NO_ID});
    sweep->periods.count = 0;
    size_t first = 0;
    int64_t now = sweep->window.from;
    array_each (span, &sweep->spans) {
        if (sweep->gaps_are_waits && (double)(span->when.from - now) >= sweep->shortest)
            add_span(sweep, &first, (struct span){{now, span->when.from}, ITEM_UNRECORDED, NO_ID});
        now = span->when.to;
        if (span->item != NO_ID &&
            !(item_class(item_at(table, span->item)) & (CLASS_NO_CORE | CLASS_LOCK)))
            add_span(sweep, &first, *span);
    }
    end_period(sweep, first);
}

static void add_edge(struct sweep *sweep, int64_t time, int32_t waiting, int32_t working)
{
    if (!sweep->edges.count || array_last(&sweep->edges).time != time)
        array_push(&sweep->edges, (struct edge){.time = time});
    struct edge *edge = &array_last(&sweep->edges);
    edge->waiting += waiting;
    edge->working += working;
    sweep->edges.count -= !edge->waiting && !edge->working;
}

static void add_edges(struct sweep *sweep, uint32_t worker)
{
    read_periods(sweep, worker);
    array_each (span, &sweep->periods) {
        bool is_work = is_working(sweep, span);
        bool is_wait = !is_work && worker != sweep->team->starter;
        add_edge(sweep, span->when.from, is_wait, is_work);
        add_edge(sweep, span->when.to, -is_wait, -is_work);
    }
}

static int by_time(const void *left, const void *right)
{
    return ORDER(((const struct edge *)left)->time, ((const struct edge *)right)->time);
}

/* Returns the sums at a moment between this edge and the next. */
static struct edge advance(struct edge edge, int64_t time)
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
        last = advance(last, edge->time);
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
    return low ? advance(sweep->edges.items[low - 1], time) : (struct edge){0};
}

static void charge(struct sweep *sweep, uint32_t worker, struct span span, double time)
{
    struct tally *tally = &sweep->tallies[span.item];
    if (!(time > 0))
        return;
    tally->time += time;
    tally->of_worker = (tally->last_worker == worker ? tally->of_worker : 0) + time;
    tally->last_worker = worker;
    tally->culprit = tally->of_worker > tally->of_culprit ? worker : tally->culprit;
    tally->of_culprit = fmax(tally->of_culprit, tally->of_worker);
    tally->peak = time > tally->at_peak ? span.when.to - 1 : tally->peak;
    tally->at_peak = fmax(tally->at_peak, time);
}

/* Removes waiting from an item, or else from start-up. Returns the cost that was removed. */
static double remove_waiting(struct sweep *sweep, uint32_t worker, uint32_t item, double time)
{
    double cost = cost_of_time(sweep->table, time);
    double taken = account_move(sweep->account, worker, item, NO_ID, cost);
    return taken + account_move(sweep->account, worker, ITEM_START_UP, NO_ID, cost - taken);
}

static double explain_worker(struct sweep *sweep, uint32_t worker)
{
    double taken = 0;
    read_periods(sweep, worker);
    array_each (span, &sweep->periods) {
        struct edge from = sums_at(sweep, span->when.from);
        struct edge to = sums_at(sweep, span->when.to);
        if (is_working(sweep, span))
            charge(sweep, worker, *span, to.caused - from.caused);
        else if (worker != sweep->team->starter)
            taken += remove_waiting(sweep, worker, span->item, to.explained - from.explained);
    }
    return taken;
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

/* A trace that pairs its messages says who waited for whom. Each such wait is charged to the work
 * that the other thread did meanwhile. Returns the cost that was explained. */
static double explain_messages(struct sweep *sweep)
{
    const struct attribution *table = sweep->table;
    span_list *spans = allocate(table->columns, sizeof *spans);
    array_each (worker, &sweep->team->members)
        read_spans(table, thread_of_worker(table, *worker), &spans[*worker]);
    double taken = 0;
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
                struct span part = {time_common(span->when, wait->when), span->item, span->charge};
                double time = is_working(sweep, span) ? (double)(part.when.to - part.when.from) : 0;
                charge(sweep, late, part, time);
                taken += remove_waiting(sweep, *worker, call->item, time);
            }
        }
    }
    for (uint32_t worker = 0; worker < table->columns; worker++)
        array_free(&spans[worker]);
    free(spans);
    return taken;
}

/* Returns the item that a member waits in at a moment, preferring a call from the user's code. */
static uint32_t wait_at(struct sweep *sweep, int64_t time)
{
    const struct attribution *table = sweep->table;
    uint32_t found = ITEM_UNRECORDED;
    array_each (worker, &sweep->team->members) {
        read_spans(table, thread_of_worker(table, *worker), &sweep->spans);
        const struct span *span = span_after(&sweep->spans, time);
        if (!span || span->when.from > time || item_class(item_at(table, span->item)) != CLASS_WAIT)
            continue;
        found = span->item;
        if (item_at(table, found)->is_users || worker > sweep->team->members.items + 1)
            break;
    }
    return found;
}

/* Samples and spans never agree exactly, so the delays are scaled to add up to `taken`. */
static void add_delays(struct sweep *sweep, double taken)
{
    double time = 0;
    for (size_t item = 0; item < sweep->table->items.count; item++)
        time += sweep->tallies[item].time;
    for (uint32_t item = 0; item < sweep->table->items.count; item++) {
        struct tally tally = sweep->tallies[item];
        if (!(tally.time > 0))
            continue;
        uint32_t culprit = tally.of_culprit > MAJORITY * tally.time ? tally.culprit : NO_ID;
        uint32_t wait =
            tally.time >= NEGLIGIBLE * time ? wait_at(sweep, tally.peak) : ITEM_UNRECORDED;
        array_push(&sweep->account->delays,
                   (struct delay){sweep->team, item, culprit, wait,
                                  account_is_serial(sweep->account, sweep->team, item),
                                  .waiting = tally.time * (taken / time)});
    }
}

static bool pairs_messages(const struct sweep *sweep)
{
    if (!sweep->table->run->loaded->times.schedules)
        return false;
    array_each (worker, &sweep->team->members)
        array_each (record, schedule_of(sweep->table, *worker))
            if (record->kind == SCHEDULE_WAITS_FOR)
                return true;
    return false;
}

/* Returns the cost that was explained. If that would not exceed `least`, it does nothing. */
static double explain_team(struct sweep *sweep, double least)
{
    const struct ledger *ledger = sweep->table->ledger;
    const struct team *team = sweep->team;
    size_t count = team->members.count + (team->starter != NO_ID);
    double taken = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t at = 0; at < count; at++) {
            uint32_t worker = at < team->members.count ? team->members.items[at] : team->starter;
            if (!progress_report(ledger->progress, "reading times", -1, ledger->error))
                return 0;
            if (pass == 0)
                add_edges(sweep, worker);
            else
                taken += explain_worker(sweep, worker);
        }
        if (pass == 0 && cost_of_time(sweep->table, count_states(sweep)) <= least)
            return 0;
    }
    return taken;
}

bool blame_in_time(struct account *account, const struct team *team, double by_totals)
{
    const struct attribution *table = account->table;
    if (!table->lifetimes || table->run->loaded->times.clocks_disagree)
        return false;
    struct sweep sweep = {account, table, team, .window = {INT64_MAX, 0}};
    sweep.shortest = fmax((table->is_cpu_time ? SHORTEST_SLEEP : SHORTEST_WAIT) * NANOSECONDS,
                          SAMPLES_IN_A_ROW * time_of_cost(table, table->period));
    array_each (worker, &team->members)
        sweep.window = time_union(sweep.window, table->lifetimes[*worker]);
    if (team->starter != NO_ID)
        sweep.window = time_union(sweep.window, table->lifetimes[team->starter]);
    /* If the ranks' lives together are longer than the run, their clocks are not synchronised. */
    if (NEARLY_ALL * (double)run_time_recorded(table->run,
                                               thread_of_worker(table, team->members.items[0]),
                                               sweep.window) >
        time_of_cost(table, table->length))
        return false;

    /* Unless the team lacks cores, some member runs at nearly every moment, and gaps are waits. */
    double recorded = extremes_of(&team->members, table->totals).sum;
    recorded += team->starter == NO_ID ? 0 : table->totals[team->starter];
    sweep.gaps_are_waits = !table->is_cpu_time || recorded >= NEARLY_ALL * table->length;
    sweep.tallies = allocate(table->items.count, sizeof *sweep.tallies);
    double margin = NEGLIGIBLE * table->length * (double)team->members.count;
    double taken = pairs_messages(&sweep) ? explain_messages(&sweep)
                                          : explain_team(&sweep, by_totals + margin);
    if (taken > 0)
        add_delays(&sweep, taken);
    free(sweep.tallies);
    array_free(&sweep.edges);
    array_free(&sweep.periods);
    array_free(&sweep.spans);
    return taken > 0;
}
