/* The sizes that proftree refuses. proftree(1) states the same figures under LIMITS. */
#pragma once

enum {
    LIMIT_DEPTH = 1000000, /* levels of a call tree, or of XML elements */
    LIMIT_LINE_BYTES = 64 << 20,
    LIMIT_NAME_BYTES = 1 << 20,
    LIMIT_METRICS = 10000,
    LIMIT_THREADS = 1 << 20,
    LIMIT_SCOPES = 200000000, /* also procedures, arcs and source lines */
    LIMIT_VALUES = 2000000000,
    LIMIT_JSON_DEPTH = 1000,
    LIMIT_XML_ATTRIBUTES = 100, /* per element; also limits the default attributes in a DTD */

    /* The following limits keep a small file from taking the time and memory of a huge one. Most
     * are a fixed allowance plus a RATIO times the size of the input. */

    /* The number of scopes times the number of metrics. The ratio is per value in the profile. */
    LIMIT_TABLE_CELLS = 10000000,
    LIMIT_TABLE_RATIO = 1000,

    /* The number of sums and other computed values. The ratio is per scope and value read. */
    LIMIT_COMPUTED_VALUES = 5000000,
    LIMIT_COMPUTED_RATIO = 100,

    /* The arcs that hiding may reroute in a graph. The ratio is per call that the graph has. */
    LIMIT_REROUTED_CALLS = 10000000,
    LIMIT_REROUTED_RATIO = 40,
    /* With more threads than this, LIMIT_REROUTED_CALLS shrinks in proportion. */
    LIMIT_REROUTED_THREADS = 20,
    /* The frames that a row and its ancestors may stand for, in total. The ratio is per scope. */
    LIMIT_PATH_FRAMES = 30000000,
    LIMIT_PATH_RATIO = 10,
    /* The frames that a pprof or folded report may have. The ratio is per stack. */
    LIMIT_WRITTEN_FRAMES = 100000000,
    LIMIT_WRITTEN_RATIO = 1000,
    /* The bytes that compressed data may unpack to. The ratio is per compressed byte. */
    LIMIT_UNPACKED_BYTES = 256 << 20,
    LIMIT_UNPACKED_RATIO = 400,
    LIMIT_UNPACKED_FROM_PIPE = 1 << 30, /* a pipe's packed size is unknown */
    /* The memory for the unpacked records of perf record -z. LIMIT_UNPACKED_RATIO applies too. */
    LIMIT_UNPACKED_RECORD_BYTES = 32 << 20,
};
