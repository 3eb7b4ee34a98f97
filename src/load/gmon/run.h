/* The gmon files of one program. */
#pragma once

#include "base/array.h"
#include "load/gmon/program.h"
#include "model/profile.h"

/* What an arc of the graph was made from. */
struct site {
    uint64_t from;
    uint32_t callee, caller; /* positions in the run's nodes */
};

struct gmon_run {
    struct program program;
    ARRAY(struct records) files; /* by thread */
    uint32_t executions;         /* the metric of basic blocks */

    /* Set by run_build_graph. */
    name_id module;
    id_list nodes;            /* by symbol, then by section, and last for code in neither */
    ARRAY(struct site) sites; /* by arc */
    double profiler_samples, profiler_cost;
};
