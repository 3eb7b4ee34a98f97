/* The events of a recording: what each counts, and which fields its records have. */
#pragma once

#include "base/array.h"
#include "base/index.h"
#include "load/perfdata/record.h"

/* The bit numbers in an event's `fields`, which is sample_type in perf_event_attr. */
enum sample_field {
    FIELD_IP,
    FIELD_TID,
    FIELD_TIME,
    FIELD_ADDR,
    FIELD_READ,
    FIELD_CALLCHAIN,
    FIELD_ID,
    FIELD_CPU,
    FIELD_PERIOD,
    FIELD_STREAM_ID,
    FIELD_RAW,
    FIELD_BRANCH_STACK,
    FIELD_REGS_USER,
    FIELD_STACK_USER,
    FIELD_IDENTIFIER = 16,
};

struct event {
    name_id name;
    uint32_t pmu;    /* the id of the performance monitoring unit that counts it */
    uint64_t period; /* for samples that do not state their own */
    /* perf_event_attr's sample_type, read_format, branch_sample_type and sample_regs_user. */
    uint64_t fields, read_format, branch_format, register_mask;
    bool inherited;         /* new threads inherit the event, each with its own counter */
    bool is_bpf_output;     /* a BPF program writes its samples */
    bool has_sample_id_all; /* records other than samples end in their time and id too */
};

/* A zeroed one is empty. */
struct events {
    ARRAY(struct event) all;
    struct map by_id;       /* from an id in the records to an index in `all` */
    struct map copy_counts; /* the number of events, by name and PMU */
    size_t numbered_count;  /* how many events events_number_duplicates has seen */
};

/* Adds the event of a perf_event_attr, whose records carry one of `ids`. The event is named after
 * its type and config, until the recording gives it a name. */
void events_add(struct events *events, struct profile *profile, struct cursor attr,
                struct cursor ids);
void events_free(struct events *events);

/* Appends " #2" and so on to the names of the later copies of an event that was recorded more than
 * once, as in two groups. Each copy measures the whole run, so the copies must not be added up.
 * Call it after the names are known; a further call handles only new events. */
void events_number_duplicates(struct events *events, struct profile *profile);

/* Both return NULL if the event is unknown. They fall back on the first event if it is the only
 * one, if the id is 0, or if the record has no id. */
struct event *events_by_id(const struct events *events, uint64_t id);
const struct event *record_event(const struct events *events, const struct record *record);

/* For a record other than a sample, returns the thread that was running, or UINT32_MAX. */
uint32_t record_thread(const struct events *events, const struct record *record);

/* Returns the time by which to sort the record, or 0 if it has none. Without `has_sample_id_all`,
 * even a sample gives 0, since the other records could not be sorted with it. */
uint64_t record_time(const struct events *events, const struct record *record);
