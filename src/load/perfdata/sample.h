/* The fields of a sample's record. A field that the event does not record is zero or empty, except
 * that the process, thread and CPU are UINT32_MAX, and the period is the event's. */
#pragma once

#include "load/perfdata/events.h"

/* The bit numbers in an event's read_format. */
enum { READ_ENABLED, READ_RUNNING, READ_ID, READ_GROUP, READ_LOST };

struct sample {
    const struct event *event;
    enum cpu_mode mode;
    uint64_t address, period, time;
    uint32_t process, thread, cpu;
    struct cursor raw;      /* data whose layout depends on the event */
    struct cursor counters; /* the counters' values; see take_counter */
    struct cursor chain;    /* addresses, innermost first, with kernel and user markers */
    /* The processor's record of calls (LBR), as triples of from, to and flags. */
    struct cursor calls;
    struct cursor registers; /* the user registers in the event's `register_mask` */
    bool has_64_bit_registers;
    struct bytes stack; /* the valid part of perf's copy of the user stack */
};

struct counter {
    uint64_t id, value;
};

/* The result points into the record. Sets `record->body.overran` if the record is too short. */
struct sample sample_read(const struct event *event, struct record *record);

/* Since perf 6.16, an off-CPU sample has its thread, period and call chain in its raw data. Moves
 * them to the usual fields, and returns false if the raw data is too short. */
bool sample_unpack_off_cpu(struct sample *sample);

/* Returns the next counter value of a sample. Call it only while `counters` is not empty. */
struct counter take_counter(struct sample *sample);
