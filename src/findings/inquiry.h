/* What the rules share while a summary is made. */
#pragma once

#include "findings/summary.h"
#include "findings/survey.h"

/* Of the run's length: less than this is not told. */
#define WORTH_TELLING 0.05

struct inquiry {
    struct summary *summary;
    struct study *study;
    const struct survey *survey; /* of this run */

    /* What the findings so far explain, so that no later one tells it again. */
    double waiting;             /* of an average worker */
    double waiting_in_turn;     /* the part of it that falls on each worker in another phase */
    double *serial;             /* by lane: the work that it does alone */
    struct map serial_subjects; /* the procedures of that work */
    struct map told_subjects;   /* those of which a hot spot would say nothing new */
};

/* Whether an average worker's cost is worth telling, and more than chance. */
bool inquiry_matters(const struct inquiry *inquiry, double mean);
/* Whether the largest of so many lanes' costs is above their mean by more than chance. */
bool inquiry_stands_out(const struct inquiry *inquiry, double most, double mean, uint32_t count);

/* The workers that have a part in a cost: all of them, unless some clearly have next to none. */
struct sharers {
    uint32_t count;
    double mean;        /* over them */
    const char *single; /* its label, if it is one of several */
};

struct sharers inquiry_sharers(const struct inquiry *inquiry, struct sieve sieve);

/* Whether it has a symbol, and is no placeholder. */
bool inquiry_is_named(const struct inquiry *inquiry, uint32_t procedure);
/* The procedure with the largest cost in a list by procedure; NO_PROCEDURE if none is above 0. */
uint32_t inquiry_costliest(const struct inquiry *inquiry, const double *costs);

/* With the procedure's name, and its definition unless `place` has a line. NO_PROCEDURE for none.
 */
struct finding inquiry_finding(struct inquiry *inquiry, enum finding_kind kind, uint32_t procedure,
                               struct place place);
void inquiry_tell(struct inquiry *inquiry, struct finding finding);
void inquiry_note(struct inquiry *inquiry, const char *text);
struct evidence inquiry_evidence(struct inquiry *inquiry, enum evidence_kind kind,
                                 uint32_t procedure);
