/* What perf tells about the time in which a thread does not run. */
#include "tests/support/ask.h"
#include "tests/support/loaded.h"

#include <inttypes.h>
#include <stdio.h>

static const char *schedule_of(const struct profile *profile, uint32_t thread)
{
    static const char *const kinds[] = {"cpu", "ready", "asleep"};
    static char text[256];
    int size = 0;
    array_each (record, &profile->times.schedules[thread])
        size += snprintf(text + size, sizeof text - (size_t)size, "%s %u %" PRId64 ":%" PRId64 "; ",
                         kinds[record->kind], record->number, record->when.from, record->when.to);
    return text;
}

Test(perf_schedule, binary_switches_and_cpus_make_a_schedule)
{
    struct profile *profile = loaded(FIXTURES "/perf-data/switches");
    cr_assert_eq(profile->threads.count, 1);
    cr_assert_str_eq(schedule_of(profile, 0),
                     "cpu 3 0:0; ready 0 10:40; asleep 0 60:70; cpu 0 90:90; ");
    cr_assert(profile->metrics.items->is_sampled);
    profile_free(profile);
}

Test(perf_schedule, switches_and_cpus_as_text_make_a_schedule)
{
    struct profile *profile = loaded(scratch_text(
        "in", "app 9 [002] 1.000000000: PERF_RECORD_SWITCH OUT preempt\n"
              "app 9 [002] 1.000000001: PERF_RECORD_SWITCH IN         \n"
              "app 9 [002] 1.000000002: 5 cycles: \n\t1190 dot+0x10 (/opt/app)\n\n"
              "app 9 [002] 1.000000003: PERF_RECORD_SWITCH_CPU_WIDE OUT   next pid/tid: 8/8\n"
              "app 8 [002] 1.000000004: PERF_RECORD_SWITCH_CPU_WIDE IN    prev pid/tid: 9/9\n"
              "app 7 [001] 1.000000005: 5 cycles: \n\t1190 dot+0x10 (/opt/app)\n\n"
              "app 9 [010] 1.000000008: PERF_RECORD_SWITCH_CPU_WIDE IN    prev pid/tid: 0/0\n"
              "app 9 [010] 1.000000009: 5 cycles: \n\t1190 dot+0x10 (/opt/app)\n\n"));
    cr_assert_eq(profile->threads.count, 2);
    cr_assert_str_eq(schedule_of(profile, 0), "cpu 1 3:3; ");
    cr_assert_str_eq(schedule_of(profile, 1),
                     "ready 0 -2:-1; cpu 2 0:0; asleep 0 1:6; cpu 10 7:7; ");
    profile_free(profile);
}

Test(perf_schedule, samples_without_cpus_make_none)
{
    struct profile *profile = loaded(FIXTURES "/perf-data/frame-pointers");
    cr_assert_null(profile->times.schedules);
    profile_free(profile);
}

Test(perf_schedule, waits_are_a_metric_and_last_until_their_samples)
{
    static const char *const cases[] = {"off-cpu", "off-cpu-raw"};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct answer *tree = ask("perf-data/%s", cases[i]);
        cr_assert_eq(tree->threads, 1);
        assert_near(inclusive(tree, "app", "offcpu-time"), 16 + 32);
        tree = ask("--time=0.000000005:0.000000020 perf-data/%s", cases[i]);
        assert_near(total(tree, "cpu-clock:u"), 2);
        assert_near(total(tree, "offcpu-time"), 6);
        assert_contains(tree->warnings, "offcpu-time counts at the end");
    }
}

Test(perf_schedule, summed_waits_as_text_leave_the_other_samples_their_times)
{
    const char *path = scratch_text("in", "app 7 1.0: 5 cpu-clock: \napp 7 2.0: 6 cpu-clock: \n"
                                          "app 7 18446744069.414584: 70 offcpu-time: \n");
    assert_near(total(ask("%s", path), "offcpu-time"), 70);
    assert_near(total(ask("--time=0.5: %s", path), "cpu-clock"), 6);
}
