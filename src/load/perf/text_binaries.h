/* Finds the frames of `perf script` text in their binaries. The text has no build id, so a binary
 * is trusted as long as each symbol that occurs in both has the same offset within its page. */
#pragma once

#include "base/array.h"
#include "base/buckets.h"
#include "load/perf/binaries.h"
#include "load/perf/text_sites.h"

struct text_binary {
    name_id module;
    bool was_searched, rebuilt; /* the file was looked for; it is another build than was recorded */
    struct binary *binary;      /* NULL if it was not found, or is another build */
    struct names names;         /* of its symbols, as perf prints them */
    /* Maps a name and a start offset within a page to the symbol's index. If several symbols match,
     * the index is one past the binary's last symbol. */
    struct map symbols;
};

/* Each binary is opened when it is first needed. */
struct text_binaries {
    struct binaries binaries;
    const text_site_list *sites;
    struct buckets sites_by_module;
    ARRAY(struct text_binary) all;
    struct index index;
    binary_frame_list frames; /* scratch space */
};

struct text_binaries text_binaries_open(struct load *load, const text_site_list *sites);
void text_binaries_close(struct text_binaries *binaries);

/* Returns a module whose binary has this inlined frame at the site's address, or NO_NAME. */
name_id text_binaries_find_module(struct text_binaries *binaries, const struct text_site *site);

/* Sets the call's instruction and, if `wants_lines`, its source positions from the binary. If the
 * site cannot be found in a binary, `call->code` says why. */
void text_binaries_place(struct text_binaries *binaries, const struct text_site *site,
                         struct perf_call *call, bool wants_lines);
