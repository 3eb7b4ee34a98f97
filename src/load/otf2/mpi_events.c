#include "load/otf2/mpi_events.h"

#include "base/array.h"
#include "base/index.h"
#include "load/otf2/definitions.h"
#include "load/otf2/mpi_waits.h"
#include "model/time/time_store.h"

/* NULL outside any call. */
static struct otf2_frame *innermost_call(const struct otf2_lane *lane)
{
    return lane->frames.count && !lane->location->is_stream ? &array_last(&lane->frames) : NULL;
}

static void count_bytes(const struct otf2_lane *lane, uint16_t metric, uint64_t bytes)
{
    const struct otf2_frame *call = innermost_call(lane);
    lane->trace->has_metric[metric] = true;
    if (call && bytes && bytes <= INT64_MAX)
        time_store_add(
            &lane->trace->tree.merger.times, lane->stack.thread,
            (struct time_record){lane->now, (int64_t)bytes, call->node, metric, TIME_SAMPLE});
}

/* An event outside any call still takes its turn among the messages, but cannot wait. */
static struct arrival arrival_of(const struct otf2_lane *lane)
{
    const struct otf2_frame *call = innermost_call(lane);
    return (struct arrival){call ? call->start : lane->now, lane->stack.thread};
}

static uint32_t waiting_call(const struct otf2_lane *lane, enum mpi_wait_kind kind)
{
    struct otf2_frame *call = innermost_call(lane);
    lane->trace->has_metric[OTF2_FIRST_WAIT + kind] = true;
    if (!call)
        return mpi_waits_add_call(&lane->trace->waits, kind, arrival_of(lane), TOTAL_SLOT);
    if (call->waiting_calls[kind] == NO_ID)
        call->waiting_calls[kind] =
            mpi_waits_add_call(&lane->trace->waits, kind, arrival_of(lane), call->node);
    return call->waiting_calls[kind];
}

static uint32_t peer_of(const struct otf2_lane *lane, OTF2_CommRef communicator, uint32_t rank)
{
    const struct otf2_definitions *definitions = &lane->trace->definitions;
    return otf2_process_in(definitions, otf2_communicator(definitions, communicator), rank,
                           lane->location->process);
}

static OTF2_CallbackCode on_send(OTF2_EVENT, uint32_t receiver, OTF2_CommRef communicator,
                                 uint32_t tag, uint64_t bytes)
{
    struct otf2_lane *lane = state;
    if (!otf2_advance(lane, ticks))
        return OTF2_CALLBACK_INTERRUPT;
    struct channel channel = {lane->location->process, peer_of(lane, communicator, receiver),
                              communicator, .tag = tag};
    count_bytes(lane, OTF2_BYTES_SENT, bytes);
    if (lane->stack.tree)
        mpi_waits_add_send(&lane->trace->waits, channel, arrival_of(lane), lane->now);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_isend(OTF2_EVENT, uint32_t receiver, OTF2_CommRef communicator,
                                  uint32_t tag, uint64_t bytes, uint64_t request)
{
    (void)request;
    return on_send(location, ticks, position, state, attributes, receiver, communicator, tag,
                   bytes);
}

static OTF2_CallbackCode on_irecv_request(OTF2_EVENT, uint64_t request)
{
    struct otf2_lane *lane = state;
    if (!otf2_advance(lane, ticks))
        return OTF2_CALLBACK_INTERRUPT;
    map_put(&lane->requests, request, mpi_waits_post_receive(&lane->trace->waits));
    return OTF2_CALLBACK_SUCCESS;
}

/* `posted` is NO_ID for a receive that is posted only now. */
static void receive(struct otf2_lane *lane, uint32_t posted, uint32_t sender,
                    OTF2_CommRef communicator, uint32_t tag)
{
    struct mpi_waits *waits = &lane->trace->waits;
    struct channel channel = {peer_of(lane, communicator, sender), lane->location->process,
                              communicator, .tag = tag};
    uint32_t call = waiting_call(lane, WAIT_LATE_SENDER);
    mpi_waits_complete_receive(waits, posted == NO_ID ? mpi_waits_post_receive(waits) : posted,
                               channel, call, lane->now);
}

static OTF2_CallbackCode on_recv(OTF2_EVENT, uint32_t sender, OTF2_CommRef communicator,
                                 uint32_t tag, uint64_t bytes)
{
    struct otf2_lane *lane = state;
    if (!otf2_advance(lane, ticks))
        return OTF2_CALLBACK_INTERRUPT;
    count_bytes(lane, OTF2_BYTES_RECEIVED, bytes);
    receive(lane, NO_ID, sender, communicator, tag);
    return OTF2_CALLBACK_SUCCESS;
}

/* It lies in the call that completes the request, such as MPI_Wait. */
static OTF2_CallbackCode on_irecv(OTF2_EVENT, uint32_t sender, OTF2_CommRef communicator,
                                  uint32_t tag, uint64_t bytes, uint64_t request)
{
    struct otf2_lane *lane = state;
    if (!otf2_advance(lane, ticks))
        return OTF2_CALLBACK_INTERRUPT;
    count_bytes(lane, OTF2_BYTES_RECEIVED, bytes);
    receive(lane, map_get(&lane->requests, request), sender, communicator, tag);
    map_put(&lane->requests, request, NO_ID);
    return OTF2_CALLBACK_SUCCESS;
}

static enum collective_pattern pattern_of(OTF2_CollectiveOp operation)
{
    switch (operation) {
    case OTF2_COLLECTIVE_OP_BARRIER:
    case OTF2_COLLECTIVE_OP_ALLREDUCE:
    case OTF2_COLLECTIVE_OP_ALLGATHER:
    case OTF2_COLLECTIVE_OP_ALLGATHERV:
    case OTF2_COLLECTIVE_OP_ALLTOALL:
    case OTF2_COLLECTIVE_OP_ALLTOALLV:
    case OTF2_COLLECTIVE_OP_ALLTOALLW:
    case OTF2_COLLECTIVE_OP_REDUCE_SCATTER:
    case OTF2_COLLECTIVE_OP_REDUCE_SCATTER_BLOCK:
        return ALL_WAIT_FOR_ALL;
    case OTF2_COLLECTIVE_OP_BCAST:
    case OTF2_COLLECTIVE_OP_SCATTER:
    case OTF2_COLLECTIVE_OP_SCATTERV:
        return ALL_WAIT_FOR_ROOT;
    case OTF2_COLLECTIVE_OP_REDUCE:
    case OTF2_COLLECTIVE_OP_GATHER:
    case OTF2_COLLECTIVE_OP_GATHERV:
        return ROOT_WAITS_FOR_ALL;
    default:
        return WAITS_FOR_NOBODY;
    }
}

static uint32_t count_collective(const struct otf2_lane *lane, OTF2_CommRef communicator)
{
    uint64_t key = map_key(lane->location->process, communicator);
    uint32_t done = map_get(&lane->trace->collectives_done, key);
    done = done == NO_ID ? 0 : done;
    map_put(&lane->trace->collectives_done, key, done + 1);
    return done;
}

static OTF2_CallbackCode on_collective(OTF2_EVENT, OTF2_CollectiveOp operation,
                                       OTF2_CommRef communicator, uint32_t root, uint64_t sent,
                                       uint64_t received)
{
    struct otf2_lane *lane = state;
    if (!otf2_advance(lane, ticks))
        return OTF2_CALLBACK_INTERRUPT;
    count_bytes(lane, OTF2_BYTES_SENT, sent);
    count_bytes(lane, OTF2_BYTES_RECEIVED, received);
    uint32_t call = waiting_call(lane, WAIT_AT_COLLECTIVE);
    const struct otf2_group *group = otf2_communicator(&lane->trace->definitions, communicator);
    if (!group || group->size < 2 || !lane->stack.tree)
        return OTF2_CALLBACK_SUCCESS;
    struct collective_part part = {communicator,
                                   group->size,
                                   count_collective(lane, communicator),
                                   pattern_of(operation),
                                   .is_root =
                                       peer_of(lane, communicator, root) == lane->location->process,
                                   .synchronizes = operation == OTF2_COLLECTIVE_OP_BARRIER ||
                                                   operation == OTF2_COLLECTIVE_OP_ALLREDUCE,
                                   .end = lane->now};
    mpi_waits_add_collective(&lane->trace->waits, part, call);
    return OTF2_CALLBACK_SUCCESS;
}

void otf2_set_mpi_callbacks(OTF2_EvtReaderCallbacks *callbacks)
{
    OTF2_EvtReaderCallbacks_SetMpiSendCallback(callbacks, on_send);
    OTF2_EvtReaderCallbacks_SetMpiIsendCallback(callbacks, on_isend);
    OTF2_EvtReaderCallbacks_SetMpiIrecvRequestCallback(callbacks, on_irecv_request);
    OTF2_EvtReaderCallbacks_SetMpiRecvCallback(callbacks, on_recv);
    OTF2_EvtReaderCallbacks_SetMpiIrecvCallback(callbacks, on_irecv);
    OTF2_EvtReaderCallbacks_SetMpiCollectiveEndCallback(callbacks, on_collective);
}
