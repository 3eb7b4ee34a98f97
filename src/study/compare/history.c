/* This is isotonic regression by pooling adjacent violators: the variance is the residual of the
 * closest rising sequence. For 10 12 10 30 32 that sequence is 10 11 11 30 32. The squared
 * residuals add up to 2 with one degree of freedom, so the variance is 2. */
#include "study/compare/history.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

/* Adjacent values that are fitted by their common mean. */
struct block {
    double mean, size;
};

struct variation history_variation(const double *values, size_t count, bool rises)
{
    struct block *blocks = allocate(count, sizeof *blocks);
    size_t block_count = 0;
    size_t known_count = 0;
    double sum_of_squares = 0;
    for (size_t at = 0; at < count; at++) {
        if (isnan(values[at]))
            continue;
        known_count++;
        struct block next = {rises ? values[at] : -values[at], 1};
        while (block_count && blocks[block_count - 1].mean >= next.mean) {
            struct block before = blocks[--block_count];
            double gap = before.mean - next.mean;
            double share = before.size / (before.size + next.size);
            sum_of_squares += gap * gap * share * next.size;
            next = (struct block){next.mean + gap * share, before.size + next.size};
        }
        blocks[block_count++] = next;
    }
    free(blocks);
    double degrees = (double)(known_count - block_count);
    return (struct variation){degrees > 0 ? sum_of_squares / degrees : 0, degrees};
}

size_t history_step(const double *values, size_t count, bool rises)
{
    double total = 0;
    for (size_t at = 0; at < count; at++)
        total += values[at];
    size_t best = count - 1;
    double best_score = 0;
    double sum_before = 0;
    for (size_t at = 1; at < count; at++) {
        sum_before += values[at - 1];
        double step = (total - sum_before) / (double)(count - at) - sum_before / (double)at;
        double score = (rises ? step : -step) * sqrt((double)at * (double)(count - at));
        best = score > best_score ? at : best;
        best_score = fmax(best_score, score);
    }
    return best;
}
