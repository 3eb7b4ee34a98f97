/* Computes how long MPI calls waited for other ranks. Messages and collectives are added one thread
 * after another, and paired when all threads have been read.
 *
 *   rank 0  |----work----|-MPI_Send-|
 *   rank 1  |-work-|------MPI_Recv------|
 *                  |=====|  late sender
 */
#pragma once

#include "base/array.h"
#include "base/index.h"
#include "model/time/time_store.h"

enum mpi_wait_kind { WAIT_LATE_SENDER, WAIT_AT_COLLECTIVE, WAIT_KIND_COUNT };

/* When a thread entered a call. */
struct arrival {
    int64_t time;
    uint32_t thread;
} __attribute__((packed));

/* A call that may have waited, from its own start until its partner entered the matching call. */
struct waiting_call {
    struct time_range when; /* the whole call */
    struct arrival partner; /* the latest partner; its time is NO_TIME if none is known */
    uint32_t thread, node;  /* the call's own thread, and its node in the merger */
    enum mpi_wait_kind kind;
};

/* A channel is one sender, receiver, communicator and tag. MPI delivers its messages in the order
 * in which they were sent. */
struct channel {
    uint32_t sender, receiver; /* processes */
    uint32_t communicator, tag;

    uint32_t first_send, last_send; /* the list of unpaired sends, or NO_ID */
};

enum collective_pattern {
    WAITS_FOR_NOBODY,
    ALL_WAIT_FOR_ALL,
    ALL_WAIT_FOR_ROOT,
    ROOT_WAITS_FOR_ALL,
};

/* One process's part in a collective. */
struct collective_part {
    uint32_t process, communicator;
    uint32_t size; /* the number of members */
    enum collective_pattern pattern;
    bool is_root, is_nonblocking;
    bool synchronizes; /* no member can leave before all have entered */
    int64_t end;       /* when this process left the collective */
};

/* A non-blocking collective. Its communicator is known only when it completes, but the ranks' calls
 * must be matched in the order in which they were started. */
struct posted_collective {
    struct arrival entry; /* when the call that started it was entered */
    uint32_t call;        /* the index in `calls` of the call that completed it, or NO_ID */
    struct collective_part part;
};

struct sent_message {
    int64_t time; /* of the send event, which lies inside the call */
    struct arrival sender;
    uint32_t next; /* the next send in its channel, or NO_ID */
};

struct received_message {
    int64_t time;     /* when the receive completed */
    uint32_t channel; /* an index in `channels`; NO_ID until the receive completes */
    uint32_t call;    /* an index in `calls` */
};

/* One collective operation, with all its members. The first three fields identify it: `sequence`
 * counts the earlier collectives on its communicator, with non-blocking ones counted apart. */
struct collective {
    uint32_t communicator, sequence, is_nonblocking;

    uint32_t missing;          /* the number of members whose part has not been seen yet */
    struct arrival last, root; /* of the member that entered last, and of the root */
    int64_t first_end;         /* when the first member left, if the collective synchronizes */
};

/* A call that waits in a collective, for either the root or the last member. */
struct collective_wait {
    uint32_t collective, call; /* indexes in `collectives` and `calls` */
    bool is_for_root;
};

/* A zeroed struct is empty. */
struct mpi_waits {
    ARRAY(struct waiting_call) calls; /* thread by thread, each in the order of time */
    ARRAY(struct channel) channels;
    struct index channel_index;
    ARRAY(struct sent_message) sends;
    ARRAY(struct received_message) receives; /* in the order in which they were posted */
    ARRAY(struct collective) collectives;
    struct index collective_index;
    ARRAY(struct collective_wait) collective_waits;
    ARRAY(struct posted_collective) posted;
    /* The numbers of collectives so far, by process and communicator. */
    struct map blocking_counts, nonblocking_counts;

    int64_t skew; /* the ranks' clocks differ by at least this many nanoseconds */
};

/* Returns the call's index in `calls`. The caller sets the call's end time later. */
uint32_t mpi_waits_add_call(struct mpi_waits *waits, enum mpi_wait_kind kind, struct arrival entry,
                            uint32_t node);

void mpi_waits_add_send(struct mpi_waits *waits, struct channel channel, struct arrival sender,
                        int64_t time);
/* Reserves a receive's place in the order of matching, and returns its index in `receives`. */
uint32_t mpi_waits_post_receive(struct mpi_waits *waits);
void mpi_waits_complete_receive(struct mpi_waits *waits, uint32_t receive, struct channel channel,
                                uint32_t call, int64_t time);
/* Adds a process's part in a blocking collective. `call` is an index in `calls`. */
void mpi_waits_add_collective(struct mpi_waits *waits, struct collective_part part, uint32_t call);
/* Returns the collective's index in `posted`. The caller fills in the rest on completion. */
uint32_t mpi_waits_post_collective(struct mpi_waits *waits, struct arrival entry);

/* Finds the partner of each call, and the skew of the clocks. Returns false if the skew makes the
 * waits unreliable. */
bool mpi_waits_pair(struct mpi_waits *waits);
/* Records each wait in the metric `first_metric` + its kind, as a part of its call's time, and also
 * in its thread's schedule. */
void mpi_waits_store(const struct mpi_waits *waits, struct time_store *store,
                     uint16_t first_metric);
void mpi_waits_free(struct mpi_waits *waits);
