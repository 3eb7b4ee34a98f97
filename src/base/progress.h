/* How long work tells the program where it is, and learns that the user wants it stopped. */
#pragma once

#include "base/error.h"

struct progress {
    /* A negative fraction is unknown. Returns false to stop. It limits its own rate. */
    bool (*report)(void *state, const char *phase, double fraction);
    void *state;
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
