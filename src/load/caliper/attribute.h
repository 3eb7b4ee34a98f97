/* Works out what a Caliper attribute means, from its name, type and properties. */
#pragma once

#include "model/code.h"
#include "model/values.h"

/* The role that an attribute has in placing a record in the tree, on a rank or in a channel (one of
 * several measurements that Caliper made of the same run). */
enum place_role {
    PLACE_REGION,       /* a region that the program has marked */
    PLACE_CALL_PATH,    /* a frame of a sampled stack */
    PLACE_KERNEL,       /* a GPU kernel's name */
    PLACE_GPU_ACTIVITY, /* the kind of a GPU operation, such as a copy */
    PLACE_SAMPLED_FUNCTION,
    PLACE_SAMPLED_LINE,
    PLACE_RANK,
    PLACE_CHANNEL,
    PLACE_ROLE_COUNT,
    PLACE_NONE = PLACE_ROLE_COUNT,
};

/* Bits of an attribute's properties. The values of nested attributes form the stack of regions. */
enum { PROPERTY_HIDDEN = 128, PROPERTY_NESTED = 256 };

/* What an attribute's values measure. COST_OTHER is any other amount that can be added up, and
 * COST_STATISTIC is the minimum, maximum or mean of the time over the ranks. */
enum cost_kind { NO_COST, COST_TIME, COST_CALLS, COST_OTHER, COST_STATISTIC };

/* Set the first five fields and zero the rest, then call attribute_interpret. */
struct attribute {
    const char *name, *alias, *unit; /* the last two may be NULL */
    uint64_t properties;
    bool is_numeric;

    enum place_role role; /* PLACE_NONE if the attribute does not place a record */
    enum activity hint;   /* the activity of the regions that it names */
    bool counts_ranks;    /* its value is the number of ranks that a statistic covers */

    enum cost_kind cost;
    const char *metric_name;
    enum side side;
    bool lacks_unit; /* the file gives no unit for this time, so `unit` is a guess */
    bool is_sampled; /* the values are times that are estimated from samples */

    /* Set by cali_sums_add. */
    uint32_t metric; /* an index in cali_sums.metrics; NO_ID at first */
    double divisor;  /* a value divided by this is in the metric's unit */
};

void attribute_interpret(struct attribute *attribute);
