/* The gmon files of one program. */
#pragma once

#include "base/array.h"
#include "load/gmon/program.h"
#include "load/gmon/records.h"
#include "load/loader.h"
#include "model/cost_writer.h"
#include "model/profile.h"

/* The call site behind an arc of the graph. */
struct site {
    uint64_t from;           /* the return address */
    uint32_t callee, caller; /* indices into the run's `nodes` */
};

struct gmon_run {
    struct program program;
    const struct load *load;
    ARRAY(struct records) files; /* each is one thread; its calls are moved to `calls` */
    call_list calls;             /* of all files together; run_build_graph frees it */
    struct thread_store *store;  /* each file's counts, by position in `calls`; NULL for one file */
    uint32_t executions_metric;  /* the metric that counts entries into basic blocks */

    /* Set by run_build_graph. */
    name_id module; /* the name of the program's module */
    struct cost_writer costs;
    /* The graph node of each symbol, then of each section, then of unknown code. An entry is NO_ID
     * if its code is unused or is the profiler's own. */
    id_list nodes;
    ARRAY(struct site) sites;               /* by arc */
    double profiler_samples, profiler_cost; /* in mcount and its helpers, which are left out */
};
