/* Finds the frames of `perf script` text in their binaries. The text has no build id, so a binary
 * is trusted as long as every symbol that it shares with the text lies where the text says. */
#pragma once

#include "base/array.h"
#include "base/buckets.h"
#include "load/perf/binaries.h"
#include "load/perf/text_sites.h"

struct text_binary {
    name_id module;
    bool sought, rebuilt;
    struct binary *binary; /* NULL if it is not at hand, or is another build */
    struct names names;    /* of its symbols, as perf prints them */
    struct map
        symbols; /* by such a name and the start's place in its page; past the last if several */
};

/* Each binary is opened when it is first needed. */
struct text_binaries {
    struct binaries binaries;
    const text_site_list *sites;
    struct buckets sites_by_module;
    ARRAY(struct text_binary) all;
    struct index index;
    binary_frame_list frames;
};

struct text_binaries text_binaries_open(struct load *load, const text_site_list *sites);
void text_binaries_close(struct text_binaries *binaries);

/* A module whose binary has this inlined frame at its address, or NO_NAME. */
name_id text_binaries_owner(struct text_binaries *binaries, const struct text_site *site);

/* Gives the site's call its instruction, and if wanted the places that its binary tells. */
void text_binaries_place(struct text_binaries *binaries, const struct text_site *site,
                         struct perf_call *call, bool wants_lines);
