#include "load/otf2/mpi_events.h"

#include "base/array.h"
#include "base/index.h"
#include "load/otf2/definitions.h"
#include "load/otf2/mpi_waits.h"
#include "model/time/time_store.h"

/* NULL outside any call. */
static struct otf2_frame *innermost_call(const struct otf2_track *track)
{
    return track->frames.count && !track->location->is_stream ? &array_last(&track->frames) : NULL;
}

static void count_bytes(const struct otf2_track *track, uint16_t metric, uint64_t bytes)
{
    const struct otf2_frame *call = innermost_call(track);
    track->trace->has_metric[metric] = true;
    if (call && bytes && bytes <= INT64_MAX)
        time_store_add(
            &track->trace->tree.merger.times, track->stack.thread,
            (struct time_record){track->now, (int64_t)bytes, call->node, metric, TIME_SAMPLE});
}

/* An event outside any call still takes its turn among the messages, but cannot wait. */
static struct arrival arrival_of(const struct otf2_track *track)
{
    const struct otf2_frame *call = innermost_call(track);
    return (struct arrival){call ? call->start : track->now, track->stack.thread};
}

static uint32_t waiting_call(const struct otf2_track *track, enum mpi_wait_kind kind)
{
    struct otf2_frame *call = innermost_call(track);
    track->trace->has_metric[OTF2_FIRST_WAIT + kind] = true;
    if (!call)
        return mpi_waits_add_call(&track->trace->waits, kind, arrival_of(track), TOTAL_SLOT);
    if (call->waiting_calls[kind] == NO_ID)
        call->waiting_calls[kind] =
            mpi_waits_add_call(&track->trace->waits, kind, arrival_of(track), call->node);
    return call->waiting_calls[kind];
}

static uint32_t peer_of(const struct otf2_track *track, OTF2_CommRef communicator, uint32_t rank)
{
    const struct otf2_definitions *definitions = &track->trace->definitions;
    return otf2_process_in(definitions, otf2_communicator(definitions, communicator), rank,
                           track->location->process);
}

static OTF2_CallbackCode on_send(OTF2_EVENT, uint32_t receiver, OTF2_CommRef communicator,
                                 uint32_t tag, uint64_t bytes)
{
    struct otf2_track *track = state;
    if (!otf2_advance(track, ticks))
        return OTF2_CALLBACK_INTERRUPT;
    struct channel channel = {track->location->process, peer_of(track, communicator, receiver),
                              communicator, .tag = tag};
    count_bytes(track, OTF2_BYTES_SENT, bytes);
    if (track->stack.tree)
        mpi_waits_add_send(&track->trace->waits, channel, arrival_of(track), track->now);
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
    struct otf2_track *track = state;
    if (!otf2_advance(track, ticks))
        return OTF2_CALLBACK_INTERRUPT;
    map_put(&track->requests, request, mpi_waits_post_receive(&track->trace->waits));
    return OTF2_CALLBACK_SUCCESS;
}

/* `posted` is NO_ID for a receive that is posted only now. */
static void receive(struct otf2_track *track, uint32_t posted, uint32_t sender,
                    OTF2_CommRef communicator, uint32_t tag)
{
    struct mpi_waits *waits = &track->trace->waits;
    struct channel channel = {peer_of(track, communicator, sender), track->location->process,
                              communicator, .tag = tag};
    uint32_t call = waiting_call(track, WAIT_LATE_SENDER);
    mpi_waits_complete_receive(waits, posted == NO_ID ? mpi_waits_post_receive(waits) : posted,
                               channel, call, track->now);
}

static OTF2_CallbackCode on_recv(OTF2_EVENT, uint32_t sender, OTF2_CommRef communicator,
                                 uint32_t tag, uint64_t bytes)
{
    struct otf2_track *track = state;
    if (!otf2_advance(track, ticks))
        return OTF2_CALLBACK_INTERRUPT;
    count_bytes(track, OTF2_BYTES_RECEIVED, bytes);
    receive(track, NO_ID, sender, communicator, tag);
    return OTF2_CALLBACK_SUCCESS;
}

/* It lies in the call that completes the request, such as MPI_Wait. */
static OTF2_CallbackCode on_irecv(OTF2_EVENT, uint32_t sender, OTF2_CommRef communicator,
                                  uint32_t tag, uint64_t bytes, uint64_t request)
{
    struct otf2_track *track = state;
    if (!otf2_advance(track, ticks))
        return OTF2_CALLBACK_INTERRUPT;
    count_bytes(track, OTF2_BYTES_RECEIVED, bytes);
    receive(track, map_get(&track->requests, request), sender, communicator, tag);
    map_put(&track->requests, request, NO_ID);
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

static uint32_t count_collective(const struct otf2_track *track, OTF2_CommRef communicator)
{
    uint64_t key = map_key(track->location->process, communicator);
    uint32_t done = map_get(&track->trace->collectives_done, key);
    done = done == NO_ID ? 0 : done;
    map_put(&track->trace->collectives_done, key, done + 1);
    return done;
}

static OTF2_CallbackCode on_collective(OTF2_EVENT, OTF2_CollectiveOp operation,
                                       OTF2_CommRef communicator, uint32_t root, uint64_t sent,
                                       uint64_t received)
{
    struct otf2_track *track = state;
    if (!otf2_advance(track, ticks))
        return OTF2_CALLBACK_INTERRUPT;
    count_bytes(track, OTF2_BYTES_SENT, sent);
    count_bytes(track, OTF2_BYTES_RECEIVED, received);
    uint32_t call = waiting_call(track, WAIT_AT_COLLECTIVE);
    const struct otf2_group *group = otf2_communicator(&track->trace->definitions, communicator);
    if (!group || group->size < 2 || !track->stack.tree)
        return OTF2_CALLBACK_SUCCESS;
    struct collective_part part = {communicator,
                                   group->size,
                                   count_collective(track, communicator),
                                   pattern_of(operation),
                                   .is_root = peer_of(track, communicator, root) ==
                                              track->location->process,
                                   .synchronizes = operation == OTF2_COLLECTIVE_OP_BARRIER ||
                                                   operation == OTF2_COLLECTIVE_OP_ALLREDUCE,
                                   .end = track->now};
    mpi_waits_add_collective(&track->trace->waits, part, call);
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
