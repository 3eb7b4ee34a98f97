/* How long work tells the program where it is, and learns that the user wants it stopped. */
#pragma once

#include "base/error.h"

#include <stddef.h>

struct progress {
    /* A negative fraction is unknown. Returns false to stop. It limits its own rate. */
    bool (*report)(void *state, const char *phase, double fraction);
    void *state;
    bool is_eager; /* hears of every step of a pace, so that a test can stop at each */
};

/* Without a listener, work goes on. */
static inline bool progress_report(const struct progress *progress, const char *phase,
                                   double fraction)
{
    return !progress || !progress->report || progress->report(progress->state, phase, fraction);
}

/* The same, with a stop as a failure. */
static inline bool progress_goes_on(const struct progress *progress, const char *phase,
                                    double fraction, struct error *error)
{
    return progress_report(progress, phase, fraction) || fail(error, "Stopped %s.", phase);
}

/* For a loop whose steps are too short to report each. Set all but `steps`. */
struct pace {
    const struct progress *progress;
    const char *phase;
    struct error *error;
    double fraction;
    size_t steps;
};

enum { STEPS_PER_REPORT = 4096 };

/* False once anything has failed. */
static inline bool pace_report(struct pace *pace)
{
    pace->steps = pace->progress && pace->progress->is_eager ? STEPS_PER_REPORT : 0;
    return !failed(pace->error) &&
           progress_goes_on(pace->progress, pace->phase, pace->fraction, pace->error);
}

/* Counts some steps of about a memory access each, and reports now and then. */
static inline bool pace_goes_on(struct pace *pace, size_t steps)
{
    pace->steps += steps;
    return pace->steps < STEPS_PER_REPORT ? !failed(pace->error) : pace_report(pace);
}
