/* What an attribute means for a profile, told from its name, type and properties. */
#pragma once

#include "model/code.h"
#include "model/values.h"

/* The parts that an attribute's value can play in placing a record. */
enum place_part {
    PLACE_REGION,
    PLACE_CALL_PATH,
    PLACE_KERNEL,
    PLACE_GPU_ACTIVITY,
    PLACE_SAMPLED_FUNCTION,
    PLACE_SAMPLED_LINE,
    PLACE_RANK,
    PLACE_CHANNEL,
    PLACE_PARTS,
};

enum { PROPERTY_HIDDEN = 128, PROPERTY_NESTED = 256 };

enum cost_kind { NO_COST, COST_TIME, COST_CALLS, COST_OTHER, COST_STATISTIC };

/* Set the first five fields, then let attribute_interpret fill in the rest. */
struct attribute {
    const char *name, *alias, *unit; /* the last two may be NULL */
    uint64_t properties;
    bool is_numeric;

    enum place_part part; /* PLACE_PARTS if it plays none */
    enum activity hint;   /* of the regions that it names */
    bool counts_ranks;    /* those that a statistic was taken over */

    enum cost_kind cost;
    const char *metric_name;
    enum side side;
    bool lacks_unit; /* a time that is taken for seconds, since the file does not tell */
    bool is_sampled;

    /* For whoever reads costs. */
    uint32_t metric; /* NO_ID at first */
    double divisor;  /* from its unit to that metric's */
};

void attribute_interpret(struct attribute *attribute);
