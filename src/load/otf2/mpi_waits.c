#include "load/otf2/mpi_waits.h"

#include "model/time/range.h"
#include "model/time/times.h"

static const struct arrival nobody = {NO_TIME, NO_ID};

uint32_t mpi_waits_add_call(struct mpi_waits *waits, enum mpi_wait_kind kind, struct arrival entry,
                            uint32_t node)
{
    array_push(&waits->calls,
               (struct waiting_call){{entry.time, entry.time}, nobody, entry.thread, node, kind});
    return (uint32_t)waits->calls.count - 1;
}

static uint32_t find_or_add_channel(struct mpi_waits *waits, struct channel channel)
{
    channel.first_send = channel.last_send = NO_ID;
    return index_intern(&waits->channel_index, &waits->channels, &channel, first_send);
}

void mpi_waits_add_send(struct mpi_waits *waits, struct channel channel, struct arrival sender,
                        int64_t time)
{
    uint32_t send = (uint32_t)waits->sends.count;
    array_push(&waits->sends, (struct sent_message){time, sender, NO_ID});
    uint32_t at = find_or_add_channel(waits, channel);
    struct channel *stored = &waits->channels.items[at];
    if (stored->last_send == NO_ID)
        stored->first_send = send;
    else
        waits->sends.items[stored->last_send].next = send;
    stored->last_send = send;
}

uint32_t mpi_waits_post_receive(struct mpi_waits *waits)
{
    array_push(&waits->receives, (struct received_message){.channel = NO_ID});
    return (uint32_t)waits->receives.count - 1;
}

void mpi_waits_complete_receive(struct mpi_waits *waits, uint32_t receive, struct channel channel,
                                uint32_t call, int64_t time)
{
    waits->receives.items[receive] =
        (struct received_message){time, find_or_add_channel(waits, channel), call};
}

static struct arrival later_arrival(struct arrival a, struct arrival b)
{
    return b.time > a.time ? b : a;
}

/* Counts the collective, and returns how many the process has had on this communicator before.
 * Blocking and non-blocking ones are counted apart. */
static uint32_t count_collective(struct mpi_waits *waits, struct collective_part part)
{
    struct map *counts = part.is_nonblocking ? &waits->nonblocking_counts : &waits->blocking_counts;
    uint64_t key = map_key(part.process, part.communicator);
    uint32_t before = map_get(counts, key);
    before = before == NO_ID ? 0 : before;
    map_put(counts, key, before + 1);
    return before;
}

static void join_collective(struct mpi_waits *waits, struct collective_part part,
                            struct arrival entry, uint32_t call)
{
    struct collective initial = {part.communicator,
                                 count_collective(waits, part),
                                 part.is_nonblocking,
                                 part.size,
                                 nobody,
                                 nobody,
                                 INT64_MAX};
    /* Nobody waits in such a collective, but it has taken its place in the sequence. */
    if (part.pattern == WAITS_FOR_NOBODY)
        return;
    uint32_t at = index_intern(&waits->collective_index, &waits->collectives, &initial, missing);
    struct collective *collective = &waits->collectives.items[at];
    collective->missing--;
    collective->last = later_arrival(collective->last, entry);
    if (part.is_root)
        collective->root = entry;
    if (part.synchronizes && part.end < collective->first_end)
        collective->first_end = part.end;
    if (part.pattern != ROOT_WAITS_FOR_ALL || part.is_root)
        array_push(&waits->collective_waits,
                   (struct collective_wait){at, call, part.pattern == ALL_WAIT_FOR_ROOT});
}

void mpi_waits_add_collective(struct mpi_waits *waits, struct collective_part part, uint32_t call)
{
    const struct waiting_call *waiter = &waits->calls.items[call];
    join_collective(waits, part, (struct arrival){waiter->when.from, waiter->thread}, call);
}

uint32_t mpi_waits_post_collective(struct mpi_waits *waits, struct arrival entry)
{
    array_push(&waits->posted, (struct posted_collective){entry, .call = NO_ID});
    return (uint32_t)waits->posted.count - 1;
}

/* If an effect seems to precede its cause, the clocks differ by at least that much. */
static void update_skew(struct mpi_waits *waits, int64_t cause, int64_t effect)
{
    if (effect < cause && cause - effect > waits->skew)
        waits->skew = cause - effect;
}

static void pair_messages(struct mpi_waits *waits)
{
    array_each (receive, &waits->receives) {
        if (receive->channel == NO_ID ||
            waits->channels.items[receive->channel].first_send == NO_ID)
            continue;
        struct channel *channel = &waits->channels.items[receive->channel];
        const struct sent_message *send = &waits->sends.items[channel->first_send];
        struct waiting_call *call = &waits->calls.items[receive->call];
        channel->first_send = send->next;
        call->partner = later_arrival(call->partner, send->sender);
        update_skew(waits, send->time, receive->time);
    }
}

static void pair_collectives(struct mpi_waits *waits)
{
    array_each (posted, &waits->posted)
        if (posted->call != NO_ID)
            join_collective(waits, posted->part, posted->entry, posted->call);
    array_each (wait, &waits->collective_waits) {
        const struct collective *collective = &waits->collectives.items[wait->collective];
        struct waiting_call *call = &waits->calls.items[wait->call];
        if (collective->missing)
            continue;
        call->partner =
            later_arrival(call->partner, wait->is_for_root ? collective->root : collective->last);
        update_skew(waits, collective->last.time, collective->first_end);
    }
}

static struct time_range wait_range(const struct waiting_call *call)
{
    return time_intersection(call->when, (struct time_range){call->when.from, call->partner.time});
}

/* Each wait may be wrong by as much as the clocks' skew. The waits are used only if those errors
 * add up to less than a tenth of the total waiting time. */
bool mpi_waits_pair(struct mpi_waits *waits)
{
    pair_messages(waits);
    pair_collectives(waits);
    array_free(&waits->sends);
    array_free(&waits->receives);
    array_free(&waits->collective_waits);
    double waited = 0;
    double max_error = 0;
    array_each (call, &waits->calls) {
        struct time_range wait = wait_range(call);
        if (wait.to > wait.from) {
            waited += (double)(wait.to - wait.from);
            max_error += (double)waits->skew;
        }
    }
    return !waits->skew || max_error < waited / 10;
}

void mpi_waits_store(const struct mpi_waits *waits, struct time_store *store, uint16_t first_metric)
{
    uint32_t thread = NO_ID;
    int64_t waited_until = NO_TIME;
    array_each (call, &waits->calls) {
        struct time_range wait = wait_range(call);
        /* Calls can be nested, and the same moment must not count as waiting twice. */
        if (call->thread == thread && wait.from < waited_until)
            wait.from = waited_until;
        if (wait.to <= wait.from)
            continue;
        if (call->thread != thread)
            time_store_trim(store, thread);
        thread = call->thread;
        waited_until = wait.to;
        time_store_add(store, thread,
                       (struct time_record){wait.from, wait.to - wait.from, call->node,
                                            (uint16_t)(first_metric + call->kind),
                                            TIME_NESTED_SPAN});
        time_store_add_schedule(
            store, thread,
            (struct schedule_record){wait, SCHEDULE_WAITS_FOR, call->partner.thread});
    }
}

void mpi_waits_free(struct mpi_waits *waits)
{
    array_free(&waits->calls);
    array_free(&waits->channels);
    index_free(&waits->channel_index);
    array_free(&waits->sends);
    array_free(&waits->receives);
    array_free(&waits->collectives);
    index_free(&waits->collective_index);
    array_free(&waits->posted);
    map_free(&waits->blocking_counts);
    map_free(&waits->nonblocking_counts);
    array_free(&waits->collective_waits);
}
