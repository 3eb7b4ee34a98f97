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

    /* A gzip file may unpack to this many bytes, plus this many times its own size. */
    LIMIT_UNPACKED_BYTES = 256 << 20,
    LIMIT_UNPACKED_RATIO = 400,
};
