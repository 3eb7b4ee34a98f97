/* The gmon files of one program, and the steps that make a profile of them. */
#pragma once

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

/* Adds the metrics, procedures, arcs and exclusive costs. */
void run_build_graph(struct gmon_run *run, struct profile *profile);

/* The node that a share of the costs is charged to. NO_ID for the profiler's own code. */
uint32_t run_node(const struct gmon_run *run, const struct symbol *symbol, uint64_t address);

/* Adds the facts, warnings and caveats. */
void run_describe(const struct gmon_run *run, struct profile *profile);

/* Places procedures, arcs and costs in the source. */
void run_add_lines(struct gmon_run *run, struct profile *profile);
