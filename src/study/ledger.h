/* Every cost of a run, each once, with what it was spent on and for whom. Rows by activity, the
 * workers and the findings all read this, and so cannot disagree. */
#pragma once

#include "base/array.h"
#include "classify/classifier.h"
#include "study/run.h"

/* The exclusive cost of a frame in a tree, or a fraction of a node's in a graph. */
struct charge {
    uint32_t slot, procedure;
    uint32_t end; /* one past the last charge that lies below it */
    struct frame_class frame_class;
    double fraction;
};

/* A metric that adds up is a weighted sum of stored ones. */
struct term {
    uint32_t metric;
    double factor;
};

typedef ARRAY(struct term) term_list;

/* What classifying one frame costs, in the steps of a progress meter. */
enum { STEPS_PER_CHARGE = 16 };

struct ledger {
    const struct run *run;
    struct classifier *classifier;
    uint32_t metric;              /* the profile's, or NO_ID */
    term_list terms, total_terms; /* of its exclusive side, and of the total */
    ARRAY(struct charge) charges;
    const struct progress *progress;
    struct error *error;
};

/* After a failure, which is left in `error`, it is incomplete. */
struct ledger *ledger_new(const struct run *run, const struct classifier_rules *rules,
                          uint32_t metric, const struct progress *progress, struct error *error);
void ledger_free(struct ledger *ledger);

/* Whom a charge is put down to. */
struct owner {
    uint32_t procedure; /* the user's that it is spent for, or else the nearest thing */
    uint32_t routine; /* of a library, which that procedure called; NO_PROCEDURE in its own code */
    bool is_users;
};

struct owner charge_owner(const struct charge *charge);

/* For a tree, a new list by slot: the charge of its frame, or NO_ID. */
uint32_t *ledger_charges_by_slot(const struct ledger *ledger);

/* What only helpers do becomes idle. `is_helper` is by thread. */
void ledger_set_helpers_idle(struct ledger *ledger, const bool *is_helper);

/* In the ledger's metric, from the run's values or from one thread's. */
double ledger_cost(const struct ledger *ledger, const struct values *values,
                   const struct charge *charge);
double ledger_inclusive(const struct ledger *ledger, const struct values *values, uint32_t slot);

/* Adds to sums[thread]. A charge of NULL is the total. */
void ledger_add_across(const struct ledger *ledger, const struct charge *charge, double *sums);

/* Adds each thread's total in any metric that adds up to sums[thread]. It needs no ledger. */
void ledger_add_totals(const struct run *run, uint32_t metric, double *sums);
