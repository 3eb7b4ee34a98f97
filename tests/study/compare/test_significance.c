/* The statistical test behind every comparison, and how often it errs. */
#include "study/compare/significance.h"
#include "study/compare/student.h"
#include "tests/support/ask.h"
#include "tests/support/dice.h"

Test(significance, the_quantiles_are_those_of_the_printed_tables)
{
    const double table[][3] = {{0.025, 1, 12.706}, {0.025, 2, 4.303}, {0.025, 7, 2.365},
                               {0.01, 3, 4.541},   {0.01, 14, 2.624}, {0.001, 30, 3.385}};
    for (size_t at = 0; at < COUNT_OF(table); at++)
        cr_assert_float_eq(student_quantile(table[at][0], table[at][1]), table[at][2], 0.001);
}

/* The variances of the means are 1/3 and 16/3, which gives 2.2 degrees of freedom. */
Test(significance, unequal_variances_are_judged_as_welch_does)
{
    const double values[] = {9, 10, 11, 16, 20, 24};
    struct change change = significance_test((struct observations){values, 3, .present_count = 3});
    assert_near(change.before, 10);
    assert_near(change.now, 20);
    cr_assert_float_eq(change.noise, 4.849 * sqrt(17.0 / 3), 0.01);
    cr_assert_not(change.is_significant);
}

/* Runs of 60 samples, whose square root would hide a change of 15%. */
Test(significance, enough_repetitions_overrule_the_estimate_of_the_sampling_noise)
{
    const double values[] = {59, 60, 61, 60, 68, 69, 70, 69};
    struct observations runs = {values, 4, 4, .sampling_noise = sqrt((60 + 69) / 4.0)};
    cr_assert(significance_test(runs).is_significant);
    runs = (struct observations){values + 2, 2, 2, .sampling_noise = sqrt((60 + 69) / 2.0)};
    cr_assert_not(significance_test(runs).is_significant);
}

static double normal(uint64_t *seed)
{
    enum { SIDES_OF_DIE = 1 << 30 };
    double radius = sqrt(-2 * log((roll(seed, SIDES_OF_DIE) + 1.0) / SIDES_OF_DIE));
    return radius * cos(2 * M_PI * roll(seed, SIDES_OF_DIE) / SIDES_OF_DIE);
}

/* The share of simulated comparisons that find a growth. Runs vary by 7%; skewed ones have the long
 * tail of slow runs that a shared machine gives. */
static double rate_of_alarms(size_t earlier, size_t present, double growth, bool is_skewed)
{
    enum { TRIALS = 10000, MOST_RUNS = 32 };
    uint64_t seed = 1;
    unsigned alarms = 0;
    for (unsigned trial = 0; trial < TRIALS; trial++) {
        double values[MOST_RUNS];
        for (size_t at = 0; at < earlier + present; at++) {
            double draw = normal(&seed);
            if (is_skewed) /* log-normal, with mean 0 and variance 1 */
                draw = (exp(draw / 2) - 1.133) / 0.604;
            values[at] = (at < earlier ? 1 : 1 + growth) * (1 + 0.07 * draw);
        }
        struct change change = significance_test(
            (struct observations){values, earlier, present, .is_history = present == 1});
        alarms += change.is_significant && change.now > change.before;
    }
    return (double)alarms / TRIALS;
}

Test(significance, eight_repetitions_rarely_raise_a_false_alarm_and_catch_most_regressions)
{
    for (int is_skewed = 0; is_skewed < 2; is_skewed++) {
        double false_alarms = rate_of_alarms(8, 8, 0, is_skewed);
        double caught = rate_of_alarms(8, 8, 0.15, is_skewed);
        cr_log_info("false alarms %.4f, caught %.4f", false_alarms, caught);
        cr_assert_lt(false_alarms, 0.025);
        cr_assert_gt(caught, 0.85);
    }
}

Test(significance, a_history_keeps_its_rate_of_false_alarms)
{
    double false_alarms = rate_of_alarms(15, 1, 0, false);
    double caught = rate_of_alarms(15, 1, 0.15, false);
    cr_log_info("false alarms %.4f, caught %.4f", false_alarms, caught);
    cr_assert_lt(false_alarms, 0.03);
    cr_assert_gt(caught, 0.4);
}
