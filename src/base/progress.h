/* Lets a long operation report its progress, and learn that the user wants it stopped. A stop is a
 * failure like any other: it is written to the operation's `struct error`, and callers pass it up
 * as they would pass up a damaged file. */
#pragma once

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>

/* The callback that the program supplies, for example to draw a progress bar. */
struct progress {
    /* Returns false to stop the work. A negative fraction means that the progress is unknown. The
     * function may be called very often, so it has to limit how often it draws. */
    bool (*report)(void *state, const char *phase, double fraction);
    void *state;
    bool wants_every_step; /* for tests, which stop the work at each step of a meter */
};

/* False if the work must end, because the user has stopped it or `error` was already set.
 * `progress` may be NULL. */
static inline bool progress_report(const struct progress *progress, const char *phase,
                                   double fraction, struct error *error)
{
    if (failed(error))
        return false;
    if (!progress || progress->report(progress->state, phase, fraction))
        return true;
    error->stopped_by_user = true;
    return fail(error, "Stopped %s.", phase);
}

/* Calls progress_report now and then, for a loop whose steps are too short to report each. */
struct progress_meter {
    const struct progress *progress;
    const char *phase; /* what is being done, such as "sorting" */
    struct error *error;
    double fraction; /* of the work that is done; negative if that is unknown */
    size_t steps;    /* since the last report */
};

enum { STEPS_PER_REPORT = 4096 };

/* Reports the progress at once. False if the work must end. */
static inline bool meter_report(struct progress_meter *meter)
{
    /* Leaving the count at its limit makes the next step report too. */
    meter->steps = meter->progress && meter->progress->wants_every_step ? STEPS_PER_REPORT : 0;
    return progress_report(meter->progress, meter->phase, meter->fraction, meter->error);
}

/* Counts steps of about one memory access each. False if the work must end. */
static inline bool meter_step(struct progress_meter *meter, size_t steps)
{
    meter->steps += steps;
    return meter->steps < STEPS_PER_REPORT ? !failed(meter->error) : meter_report(meter);
}
