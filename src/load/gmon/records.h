/* The contents of one gmon file, in the tagged format of GNU or in either of BSD's. */
#pragma once

#include "base/array.h"
#include "base/bytes.h"

/* A gmon file does not state its layout, so it has to be guessed. */
struct layout {
    size_t width; /* of an address: 4 or 8 bytes */
    enum byte_order order;
};

struct __attribute__((packed)) bin {
    uint32_t number; /* its index among all bins of the histogram */
    uint16_t samples;
};

struct histogram {
    uint64_t low, high;       /* the range of addresses, which the bins divide equally */
    uint32_t bin_count, rate; /* the rate is in samples per unit of `dimension` */
    char dimension[16];       /* the unit, such as "seconds"; empty means seconds too */
    ARRAY(struct bin) bins;   /* only those with samples */
    uint32_t metric;          /* set by run_build_graph */
};

struct call {
    uint64_t from, self; /* the return address, perhaps rounded down; an address in the callee */
    double count;
};

typedef ARRAY(struct call) call_list;

/* How often a basic block was entered. */
struct block {
    uint64_t address, count;
};

struct records {
    const char *dialect; /* "GNU", "4.4BSD" or "old BSD" */
    struct layout layout;
    ARRAY(struct histogram) histograms;
    call_list calls;
    ARRAY(struct block) blocks;
};

/* These two test whether a file starts in GNU's format, and in 4.4BSD's. */
bool records_are_tagged(struct bytes head);
bool records_are_bsd44(struct bytes head);

/* Tries the `likely` layout, and then the others, until one fits the whole file. If none does, the
 * error is that of the attempt that got furthest. If `likely` is known to be right
 * (`is_certain`), the error is that of the first attempt in which any of the file parsed. Nothing
 * is kept on failure. Unless the file is in GNU's format, a NUL byte must follow it in memory. */
bool records_parse(struct records *records, struct bytes file, const char *name,
                   struct layout likely, bool is_certain, struct error *error);
void records_free(struct records *records);

/* "64-bit little-endian" and so on. */
const char *layout_name(struct layout layout);
