/* The records in a recording's data section. The numbers come from linux/perf_event.h and perf. */
#pragma once

#include "base/cursor.h"
#include "base/error.h"
#include "model/profile.h"

enum record_type {
    RECORD_MMAP = 1,
    RECORD_LOST = 2,
    RECORD_COMM = 3,
    RECORD_THROTTLE = 5,
    RECORD_FORK = 7,
    RECORD_SAMPLE = 9,
    RECORD_MMAP2 = 10,
    RECORD_LOST_SAMPLES = 13,
    RECORD_SWITCH = 14,
    RECORD_SWITCH_CPU_WIDE = 15,
    RECORD_KSYMBOL = 17,
    RECORD_DEFERRED_CHAIN = 22,
    /* The following types are written by perf rather than the kernel, and have no timestamp. */
    RECORD_ATTR = 64,
    RECORD_TRACING_DATA = 66,
    RECORD_BUILD_ID = 67,
    RECORD_FINISHED_ROUND = 68,
    RECORD_AUX_INFO = 70,
    RECORD_AUX = 71, /* perf's AUXTRACE: a hardware trace, such as Intel PT */
    RECORD_STAT = 76,
    RECORD_EVENT_UPDATE = 78,
    RECORD_FEATURE = 80,
    RECORD_COMPRESSED = 81,
    RECORD_COMPRESSED_PADDED = 83,
};

enum { RECORD_HEADER_BYTES = 8 };

/* The low bits of a record's `misc`. MODE_OTHER stands for hypervisors and guests. */
enum cpu_mode { MODE_UNKNOWN, MODE_KERNEL, MODE_USER, MODE_OTHER };

struct record {
    uint32_t type;
    uint16_t misc;
    struct cursor body;
    /* The record's position. A compressed record has the offset of the one that contained it. */
    const char *file;
    uint64_t offset;
};

static inline enum cpu_mode record_mode(const struct record *record)
{
    unsigned mode = record->misc & 7;
    return mode < MODE_OTHER ? (enum cpu_mode)mode : MODE_OTHER;
}

enum record_status { RECORD_COMPLETE, RECORD_TRUNCATED, RECORD_DAMAGED };

/* Reads the next record. The cursor advances only if the record is complete. */
static inline enum record_status take_record(struct cursor *cursor, struct record *record)
{
    struct cursor at = *cursor;
    record->type = cursor_read_u32(&at);
    record->misc = cursor_read_u16(&at);
    uint16_t size = cursor_read_u16(&at);
    if (at.overran || size < RECORD_HEADER_BYTES)
        return at.overran ? RECORD_TRUNCATED : RECORD_DAMAGED;
    record->body = cursor_read_nested(&at, size - (unsigned)RECORD_HEADER_BYTES, 1);
    /* Tracing data follows its record, which holds only the data's size. */
    if (record->type == RECORD_TRACING_DATA)
        skip_bytes(&at, cursor_read_u32(&(struct cursor){record->body.remaining, at.order, false}));
    if (at.overran)
        return RECORD_TRUNCATED;
    *cursor = at;
    return RECORD_COMPLETE;
}

#define record_fail(record, error, ...)                                                            \
    fail_at_byte(error, (record)->file, (record)->offset, __VA_ARGS__)

/* Fails if a read went past the end of the record's body. Call it after reading the body. */
static inline bool record_check_overrun(const struct record *record, struct error *error)
{
    return !record->body.overran ||
           record_fail(record, error, "damaged: a record of type %u is too short for its fields",
                       record->type);
}

/* Interns the text up to its first NUL, or all of it if it has none. */
static inline name_id intern_until_nul(struct profile *profile, struct bytes text)
{
    return profile_intern_bytes(profile, (const char *)text.at,
                                strnlen((const char *)text.at, text.size));
}
