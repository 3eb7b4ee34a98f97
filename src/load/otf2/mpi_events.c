#include "load/otf2/mpi_events.h"

#include "base/array.h"
#include "base/index.h"
#include "load/otf2/definitions.h"
#include "load/otf2/mpi_waits.h"
#include "model/time/time_store.h"

/* Returns NULL outside any call, and on a GPU stream. */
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

/* Returns when the innermost call was entered. An event outside any call gets its own time, so it
 * is still paired in order, but cannot have waited. */
static struct arrival current_arrival(const struct otf2_track *track)
{
    const struct otf2_frame *call = innermost_call(track);
    return (struct arrival){call ? call->start : track->now, track->stack.thread};
}

/* Returns the innermost call's index in `waits.calls`, and adds it there if it is new. Outside any
 * call, it adds a call of no length. */
static uint32_t find_or_add_wait(const struct otf2_track *track, enum mpi_wait_kind kind)
{
    struct otf2_frame *call = innermost_call(track);
    track->trace->has_metric[OTF2_FIRST_WAIT + kind] = true;
    if (!call)
        return mpi_waits_add_call(&track->trace->waits, kind, current_arrival(track), TOTAL_SLOT);
    if (call->waiting_calls[kind] == NO_ID)
        call->waiting_calls[kind] =
            mpi_waits_add_call(&track->trace->waits, kind, current_arrival(track), call->node);
    return call->waiting_calls[kind];
}

/* Returns NULL for an undefined communicator, and for an inter-communicator, which has two
 * groups. Both are noted for a warning. */
static const struct otf2_group *find_group(const struct otf2_track *track,
                                           OTF2_CommRef communicator)
{
    const struct otf2_group *group = otf2_communicator(&track->trace->definitions, communicator);
    track->trace->has_unknown_partners |= !group;
    return group;
}

static uint32_t find_peer(const struct otf2_track *track, OTF2_CommRef communicator, uint32_t rank)
{
    return otf2_process_at_rank(&track->trace->definitions, find_group(track, communicator), rank,
                                track->location->process);
}

static OTF2_CallbackCode on_send(OTF2_EVENT, uint32_t receiver, OTF2_CommRef communicator,
                                 uint32_t tag, uint64_t bytes)
{
    struct otf2_track *track = state;
    if (!otf2_advance_clock(track, ticks))
        return OTF2_CALLBACK_INTERRUPT;
    struct channel channel = {track->location->process, find_peer(track, communicator, receiver),
                              communicator, .tag = tag};
    count_bytes(track, OTF2_BYTES_SENT, bytes);
    if (otf2_track_has_thread(track))
        mpi_waits_add_send(&track->trace->waits, channel, current_arrival(track), track->now);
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
    if (!otf2_advance_clock(track, ticks))
        return OTF2_CALLBACK_INTERRUPT;
    map_put(&track->requests, request, mpi_waits_post_receive(&track->trace->waits));
    return OTF2_CALLBACK_SUCCESS;
}

/* `posted` is the number of the non-blocking receive that this completes, or NO_ID. */
static void complete_receive(struct otf2_track *track, uint32_t posted, uint32_t sender,
                             OTF2_CommRef communicator, uint32_t tag)
{
    struct mpi_waits *waits = &track->trace->waits;
    struct channel channel = {find_peer(track, communicator, sender), track->location->process,
                              communicator, .tag = tag};
    uint32_t call = find_or_add_wait(track, WAIT_LATE_SENDER);
    mpi_waits_complete_receive(waits, posted == NO_ID ? mpi_waits_post_receive(waits) : posted,
                               channel, call, track->now);
}

static OTF2_CallbackCode on_recv(OTF2_EVENT, uint32_t sender, OTF2_CommRef communicator,
                                 uint32_t tag, uint64_t bytes)
{
    struct otf2_track *track = state;
    if (!otf2_advance_clock(track, ticks))
        return OTF2_CALLBACK_INTERRUPT;
    count_bytes(track, OTF2_BYTES_RECEIVED, bytes);
    complete_receive(track, NO_ID, sender, communicator, tag);
    return OTF2_CALLBACK_SUCCESS;
}

/* This event occurs inside the call that completes the request, such as MPI_Wait. */
static OTF2_CallbackCode on_irecv(OTF2_EVENT, uint32_t sender, OTF2_CommRef communicator,
                                  uint32_t tag, uint64_t bytes, uint64_t request)
{
    struct otf2_track *track = state;
    if (!otf2_advance_clock(track, ticks))
        return OTF2_CALLBACK_INTERRUPT;
    count_bytes(track, OTF2_BYTES_RECEIVED, bytes);
    complete_receive(track, map_get(&track->requests, request), sender, communicator, tag);
    map_put(&track->requests, request, NO_ID);
    return OTF2_CALLBACK_SUCCESS;
}

static enum collective_pattern wait_pattern(OTF2_CollectiveOp operation)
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

/* `posted` is the non-blocking collective that this completes, or NO_ID for a blocking one. */
static void end_collective(struct otf2_track *track, uint32_t posted, OTF2_CollectiveOp operation,
                           OTF2_CommRef communicator, uint32_t root)
{
    struct mpi_waits *waits = &track->trace->waits;
    uint32_t call = find_or_add_wait(track, WAIT_AT_COLLECTIVE);
    const struct otf2_group *group = find_group(track, communicator);
    if (!group || group->size < 2 || !otf2_track_has_thread(track))
        return;
    uint32_t process = track->location->process;
    struct collective_part part = {process,
                                   communicator,
                                   group->size,
                                   wait_pattern(operation),
                                   .is_root = find_peer(track, communicator, root) == process,
                                   .is_nonblocking = posted != NO_ID,
                                   .synchronizes = operation == OTF2_COLLECTIVE_OP_BARRIER ||
                                                   operation == OTF2_COLLECTIVE_OP_ALLREDUCE,
                                   .end = track->now};
    if (posted == NO_ID) {
        mpi_waits_add_collective(waits, part, call);
    } else {
        waits->posted.items[posted].part = part;
        waits->posted.items[posted].call = call;
    }
}

static OTF2_CallbackCode on_collective(OTF2_EVENT, OTF2_CollectiveOp operation,
                                       OTF2_CommRef communicator, uint32_t root, uint64_t sent,
                                       uint64_t received)
{
    struct otf2_track *track = state;
    if (!otf2_advance_clock(track, ticks))
        return OTF2_CALLBACK_INTERRUPT;
    count_bytes(track, OTF2_BYTES_SENT, sent);
    count_bytes(track, OTF2_BYTES_RECEIVED, received);
    end_collective(track, NO_ID, operation, communicator, root);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_collective_request(OTF2_EVENT, uint64_t request)
{
    struct otf2_track *track = state;
    if (!otf2_advance_clock(track, ticks))
        return OTF2_CALLBACK_INTERRUPT;
    if (otf2_track_has_thread(track))
        map_put(&track->collective_requests, request,
                mpi_waits_post_collective(&track->trace->waits, current_arrival(track)));
    return OTF2_CALLBACK_SUCCESS;
}

/* As with on_irecv, this event occurs inside the call that completes the request. */
static OTF2_CallbackCode on_collective_complete(OTF2_EVENT, OTF2_CollectiveOp operation,
                                                OTF2_CommRef communicator, uint32_t root,
                                                uint64_t sent, uint64_t received, uint64_t request)
{
    struct otf2_track *track = state;
    if (!otf2_advance_clock(track, ticks))
        return OTF2_CALLBACK_INTERRUPT;
    count_bytes(track, OTF2_BYTES_SENT, sent);
    count_bytes(track, OTF2_BYTES_RECEIVED, received);
    uint32_t posted = map_get(&track->collective_requests, request);
    map_put(&track->collective_requests, request, NO_ID);
    if (posted != NO_ID)
        end_collective(track, posted, operation, communicator, root);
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
    OTF2_EvtReaderCallbacks_SetNonBlockingCollectiveRequestCallback(callbacks,
                                                                    on_collective_request);
    OTF2_EvtReaderCallbacks_SetNonBlockingCollectiveCompleteCallback(callbacks,
                                                                     on_collective_complete);
}
