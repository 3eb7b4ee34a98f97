/* What the <SecHeader> of experiment.xml declares: metrics, modules, files and procedures. It does
 * not change once the data has begun. */
#pragma once

#include "base/array.h"
#include "load/hpcxml/columns.h"

/* A <Procedure>, or a name that is written in place of its id. */
struct routine {
    name_id name;
    bool is_pseudo;   /* a placeholder that is no real procedure, such as <program root> */
    uint64_t address; /* 0 if unknown */
};

/* A <MetricDB>: a column of the per-thread files. */
struct thread_column {
    uint64_t id;
    uint64_t position;        /* its index among the columns of those files */
    uint64_t columns_in_file; /* the number of columns in those files */
    name_id name;
    name_id pattern; /* the glob pattern of the files' names */
    enum side side;
};

struct tables {
    struct columns columns;
    ARRAY(struct thread_column) thread_columns;
    struct id_table modules, files; /* from id to name */
    struct id_table id_kind_names;  /* from an <Identifier>'s id to its name, such as RANK */
    struct id_table routine_by_id;  /* from id to an index in `routines` */
    ARRAY(struct routine) routines;
    bool in_metric; /* the parser is inside a <Metric> */

    /* From the <TraceDB> element. Each is 0 if the file does not state it. */
    name_id trace_pattern;
    uint64_t ticks_per_second;
};

/* Handles a start tag. Returns false on an error, or if the element is not part of the header. */
bool tables_start_tag(struct tables *tables, struct profile *profile, struct xml *xml,
                      const struct xml_element *element);
void tables_end_tag(struct tables *tables, const char *name);
void tables_free(struct tables *tables);

/* Demangles the name, and recognises the placeholders that are known by name. */
struct routine routine_from_name(struct profile *profile, name_id name);
