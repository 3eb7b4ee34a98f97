/* The optional sections of a recording's header, which perf calls features. */
#pragma once

#include "load/perfdata/recording.h"

enum feature {
    FEATURE_BUILD_IDS = 2,
    FEATURE_HOST = 3,
    FEATURE_RELEASE = 4,
    FEATURE_VERSION = 5,
    FEATURE_ARCHITECTURE = 6,
    FEATURE_PROCESSOR = 8,
    FEATURE_COMMAND = 11,
    FEATURE_EVENT_NAMES = 12,
    FEATURE_STAT = 19,      /* written by perf stat record */
    FEATURE_DIRECTORY = 24, /* written by perf record --threads */
    FEATURES = 256,         /* the number of bits in the header's set of features */
};

/* Reads one feature into the recording and the profile's facts, or skips it if proftree does not
 * use it. Returns false if the feature is damaged. */
bool feature_read(struct recording *recording, uint64_t feature, struct cursor body);

/* Adds the path and build id of one record to `recording->build_ids`. */
void feature_read_build_id(struct recording *recording, struct record *record);
