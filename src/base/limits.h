/* What proftree refuses to read. proftree(1) states the same figures under LIMITS. */
#pragma once

enum {
    LIMIT_DEPTH = 1000000,
    LIMIT_LINE_BYTES = 64 << 20,
    LIMIT_NAME_BYTES = 1 << 20,
    LIMIT_METRICS = 10000,
    LIMIT_THREADS = 1 << 20,
    LIMIT_SCOPES = 200000000, /* also procedures, arcs and source lines */
    LIMIT_VALUES = 2000000000,
    LIMIT_JSON_DEPTH = 1000,
    LIMIT_XML_ATTRIBUTES = 100, /* per element; also limits the default attributes in a DTD */

    /* The following limits keep a small file from taking the time and memory of a huge one. */

    /* Scopes times metrics may be this many, plus this many for each value that the profile has. */
    LIMIT_TABLE_CELLS = 10000000,
    LIMIT_TABLE_RATIO = 1000,

    /* Sums and other computed values: this many, plus this many for each scope and value read. */
    LIMIT_WORKED_OUT_VALUES = 5000000,
    LIMIT_WORKED_OUT_RATIO = 100,

    /* Hiding in a graph may reroute this many calls, plus this many for each that the graph has. */
    LIMIT_REROUTED_CALLS = 10000000,
    LIMIT_REROUTED_RATIO = 40,
    /* With more threads than this, the limit on rerouted calls shrinks in proportion. */
    LIMIT_REROUTED_THREADS = 20,
    /* The rows from the top down to an open row may cover this many frames, plus this many for each
     * scope. */
    LIMIT_PATH_FRAMES = 30000000,
    LIMIT_PATH_RATIO = 10,
    /* A pprof or folded report may have this many frames, plus this many for each stack. */
    LIMIT_WRITTEN_FRAMES = 100000000,
    LIMIT_WRITTEN_RATIO = 1000,
    /* A gzip file may unpack to this many bytes, plus this many times its own size. */
    LIMIT_UNPACKED_BYTES = 256 << 20,
    LIMIT_UNPACKED_RATIO = 400,
    LIMIT_UNPACKED_FROM_PIPE = 1 << 30, /* a pipe's packed size is unknown */
    /* The records of perf record -z may take this much memory, plus the same ratio. */
    LIMIT_UNPACKED_RECORD_BYTES = 32 << 20,
};
