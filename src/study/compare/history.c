/* This is isotonic regression by pooling adjacent violators: the variance is the residual of the
 * closest rising sequence. For 10 12 10 30 32 that sequence is 10 11 11 30 32. The squared
 * residuals add up to 2 with one degree of freedom, so the variance is 2. */
#include "study/compare/history.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

struct pooled {
    double mean, size;
};

struct variation history_variation(const double *values, size_t count, bool rises)
{
    struct pooled *blocks = allocate(count, sizeof *blocks);
    size_t used = 0;
    size_t known = 0;
    double squares = 0;
    for (size_t at = 0; at < count; at++) {
        if (isnan(values[at]))
            continue;
        known++;
        struct pooled next = {rises ? values[at] : -values[at], 1};
        while (used && blocks[used - 1].mean >= next.mean) {
            struct pooled before = blocks[--used];
            double gap = before.mean - next.mean;
            double share = before.size / (before.size + next.size);
            squares += gap * gap * share * next.size;
            next = (struct pooled){next.mean + gap * share, before.size + next.size};
        }
        blocks[used++] = next;
    }
    free(blocks);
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
