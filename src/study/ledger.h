/* Lists every exclusive cost of a run once, with its activity and the user's procedure that caused
 * it. The rows by activity, the roles of threads and the findings all read this list, so they
 * agree. */
#pragma once

#include "base/array.h"
#include "classify/classifier.h"
#include "study/run.h"

/* One entry of the ledger: the exclusive cost of a frame in a tree, or a fraction of a node's
 * exclusive cost in a graph. */
struct charge {
    uint32_t slot, procedure;
    uint32_t end; /* one past the last charge of the frames below this one */
    struct frame_class frame_class;
    double fraction; /* of the slot's exclusive cost; 1 in a tree */
};

/* A metric that can be summed is a weighted sum of stored metrics. This is one term of that sum. */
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
    uint32_t metric; /* an index into the profile's metrics, or NO_ID */
    /* The metric's exclusive and inclusive values, as sums of stored metrics. */
    term_list terms, total_terms;
    ARRAY(struct charge) charges;
    const struct progress *progress;
    struct error *error;
};

/* On failure it sets `error` and returns an incomplete ledger. */
struct ledger *ledger_new(const struct run *run, const struct classifier_rules *rules,
                          uint32_t metric, const struct progress *progress, struct error *error);
void ledger_free(struct ledger *ledger);

/* The procedure that is responsible for a charge. */
struct owner {
    uint32_t procedure; /* the nearest procedure in the user's code, or else a library routine */
    uint32_t routine;   /* the library routine that `procedure` called, or NO_PROCEDURE */
    bool is_user_code;  /* `procedure` is in the user's code */
};

struct owner charge_owner(const struct charge *charge);

/* For a tree, returns a new array, by slot, with the index of the charge of that scope's frame, or
 * NO_ID. */
uint32_t *ledger_charges_by_slot(const struct ledger *ledger);

/* Changes a charge's activity to idle if only helpers have a cost in it and in the charges below
 * it. `is_helper` is indexed by thread. */
void ledger_set_helpers_idle(struct ledger *ledger, const bool *is_helper);

/* These return a cost in the ledger's metric. `values` are the run's, or one thread's. */
double ledger_cost(const struct ledger *ledger, const struct values *values,
                   const struct charge *charge);
double ledger_inclusive(const struct ledger *ledger, const struct values *values, uint32_t slot);

/* Adds each thread's cost in a charge to sums[thread]. A charge of NULL means the total. */
void ledger_add_by_thread(const struct ledger *ledger, const struct charge *charge, double *sums);

/* Adds each thread's total in `metric` to sums[thread], without needing a ledger. The metric must
 * be one that can be summed. */
void ledger_add_totals(const struct run *run, uint32_t metric, double *sums);
