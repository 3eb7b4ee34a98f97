/* The distinct frames in the text of `perf script`. */
#pragma once

#include "base/array.h"
#include "base/index.h"
#include "load/perf/perf_frame.h"
#include "load/perf/perf_samples.h"

/* One distinct frame. The fields before `unused`, which only marks their end, are its key in the
 * index. */
struct text_site {
    uint64_t address, offset; /* the offset counts from the start of the symbol */
    name_id symbol, module;   /* NO_NAME if perf printed none */
    struct place place;       /* the source line, if perf printed one */
    bool has_offset, inlined;
    bool is_return_address;  /* the address follows a call instruction, and was not sampled */
    bool has_inlined_callee; /* the next inner frame is inlined into this one */
    bool unused;
};

typedef ARRAY(struct text_site) text_site_list;

/* A site's number is its index in `all`. A zeroed struct is empty. */
struct text_sites {
    text_site_list all;
    struct index index;
    text_site_list stack; /* of the sample being read, innermost first */
    id_list numbers;      /* the result of text_sites_number_stack */
    bool has_places;      /* perf printed source lines itself */
};

/* Appends a frame to `stack`. The caller empties `stack` for each sample. */
void text_sites_push(struct text_sites *sites, struct profile *profile,
                     const struct perf_frame *frame);
/* Sets the source line of the frame that was pushed last. */
void text_sites_set_line(struct text_sites *sites, struct profile *profile,
                         const struct perf_source *source);
/* Returns the site numbers of the frames that were pushed, innermost first. */
const id_list *text_sites_number_stack(struct text_sites *sites);

/* Resolves each site to a call, and adds it to `samples`. */
void text_sites_resolve(struct text_sites *sites, struct perf_samples *samples);
void text_sites_free(struct text_sites *sites);

/* Returns the start address of the enclosing non-inlined function, if perf printed the offset. */
static inline uint64_t text_site_start(const struct text_site *site)
{
    return site->address - site->offset;
}
