/* The spread is what the nearest sequence that only rises leaves over. For 10 12 10 30 32, the 12
 * and the 10 after it go the wrong way and are pooled: 10 11 11 30 32. That leaves two squares of 1
 * and one degree of freedom, so one run has a variance of 2. */
#include "study/compare/history.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

struct pool {
    double mean, size;
};

struct variation history_variation(const double *values, size_t count, bool rises)
{
    struct pool *pools = allocate(count, sizeof *pools);
    size_t used = 0;
    size_t known = 0;
    double squares = 0;
    for (size_t at = 0; at < count; at++) {
        if (isnan(values[at]))
            continue;
        known++;
        struct pool next = {rises ? values[at] : -values[at], 1};
        while (used && pools[used - 1].mean >= next.mean) {
            struct pool before = pools[--used];
            double gap = before.mean - next.mean;
            double share = before.size / (before.size + next.size);
            squares += gap * gap * share * next.size;
            next = (struct pool){next.mean + gap * share, before.size + next.size};
        }
        pools[used++] = next;
    }
    free(pools);
    double degrees = (double)(known - used);
    return (struct variation){degrees > 0 ? squares / degrees : 0, degrees};
}

size_t history_step(const double *values, size_t count, bool rises)
{
    double all = 0;
    for (size_t at = 0; at < count; at++)
        all += values[at];
    size_t best = count - 1;
    double clearest = 0;
    double before = 0;
    for (size_t at = 1; at < count; at++) {
        before += values[at - 1];
        double step = (all - before) / (double)(count - at) - before / (double)at;
        double clarity = (rises ? step : -step) * sqrt((double)at * (double)(count - at));
        best = clarity > clearest ? at : best;
        clearest = fmax(clearest, clarity);
    }
    return best;
}
