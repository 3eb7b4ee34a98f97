/* The values follow from the lines of tests/fixtures/caliper. */
#include "tests/support/ask.h"
#include "tests/support/shell.h"

#define REDUCE "main > norm (p=2, scaled) > Allreduce"

static const char *edited(const char *file, const char *script)
{
    const char *path = scratch_text("edited.cali", "");
    cr_assert_eq(shell("sed '%s' %s/caliper/%s >%s", script, FIXTURES, file, path).status, 0);
    return path;
}

Test(caliper, exclusive_records_of_one_path_add_up)
{
    const struct answer *answer = ask("caliper/ranks");
    cr_assert_str_eq(answer->format, "caliper");
    cr_assert_eq(answer->metrics.count, 1);
    assert_near(total(answer, "time"), 21.25);
    assert_near(inclusive(answer, "main", "time"), 21);
    assert_near(exclusive(answer, "main > relax", "time"), 12);
    assert_near(calls(answer, "main > relax"), 10);
    assert_near(inclusive(answer, "<no region>", "time"), 0.25);
    assert_contains(answer->facts, "Caliper: cali.channel: runtime-profile");
}

Test(caliper, ranks_are_in_numeric_order_and_mpi_is_known_by_its_attribute)
{
    cr_assert_eq(ask("caliper/ranks")->threads, 2);
    assert_near(exclusive(ask("--thread=0 caliper/ranks"), REDUCE, "time"), 6.5);
    assert_near(exclusive(ask("--rank=10 caliper/ranks"), REDUCE, "time"), 0.5);
    assert_near(exclusive(ask("--group-by=activity caliper/ranks"), "communication", "time"), 7);
}

Test(caliper, spot_is_inclusive_and_its_time_series_is_passed_over)
{
    const struct answer *answer = ask("caliper/spot");
    assert_near(total(answer, "time"), 40);
    assert_near(exclusive(answer, "main", "time"), 3.75);
    assert_near(inclusive(answer, "main > step", "time"), 36);
    assert_near(calls(answer, "main"), NAN);
    assert_near(inclusive(answer, "main > step > relax", "Max time/rank"), 9);
    assert_near(inclusive(answer, "main > relax", "Avg time/rank"), 0.25);
    assert_near(inclusive(ask("--view=flat caliper/spot"), "relax", "Max time/rank"), NAN);
}

Test(caliper, the_ranks_of_a_sum_come_from_the_globals_or_else_the_counts)
{
    const char *summary = "--view=summary --report=json";
    assert_contains(printed("%s caliper/spot", summary), "\"threads\": 1, \"workers\": 4");
    const char *sized = edited("spot/run.cali", "s/executablepath/jobsize/; s,/home/me/heat,5,");
    assert_contains(printed("%s %s", summary, sized), "\"workers\": 5");
}

Test(caliper, a_sum_of_ranks_has_a_mean_and_no_known_imbalance)
{
    const struct answer *answer = ask("--imbalance caliper/spot");
    assert_near(inclusive(answer, "main > step", "time mean"), 9);
    assert_near(inclusive(answer, "main > step", "time max"), NAN);
    assert_near(inclusive(answer, "main > step", "time imbalance"), NAN);
    assert_contains(answer->warnings, "only the sum of its workers");
}

Test(caliper, a_call_path_replaces_the_regions_and_a_sample_extends_them)
{
    const struct answer *answer = ask("caliper/samples");
    assert_near(inclusive(answer, "main > relax", "time"), 1.5);
    assert_near(inclusive(answer, "phase > relax", "count"), 100);
    assert_near(exclusive(ask("--group-by=line caliper/samples"), "heat.c:9", "time"), 0.5);
}

Test(caliper, nanoseconds_become_seconds_and_a_kernel_is_a_frame)
{
    const struct answer *answer = ask("caliper/gpu");
    assert_near(total(answer, "time"), 5);
    assert_near(exclusive(answer, "main > cudaLaunchKernel > stencil", "cupti.activity.duration"),
                3);
    assert_near(exclusive(answer, "main > cudaMemcpy > memcpy", "cupti.activity.duration"), 0.25);
}

Test(caliper, a_time_that_says_it_is_in_microseconds_becomes_seconds)
{
    const char *script = "s/attribute.unit/time.unit/; s/data=sec/data=usec/; "
                         "s/sum#time.duration.ns,parent=2/time.duration,parent=18/";
    const struct answer *answer = ask("%s", edited("gpu/*.cali", script));
    assert_near(total(answer, "time"), 5000);
    assert_near(total(answer, "cupti.activity.duration"), 3.25);
}

static double time_written_by(const char *version, const char *value)
{
    char *text = keep(format_text("__rec=node,id=12,attr=8,data=sum#time.duration,parent=5\n"
                                  "__rec=node,id=13,attr=8,data=cali.caliper.version,parent=3\n"
                                  "__rec=ctx,attr=12,data=%s\n__rec=globals,attr=13,data=%s\n",
                                  value, version));
    return total(ask("%s", scratch_text("old.cali", text)), "time");
}

Test(caliper, whole_times_without_a_unit_were_microseconds_before_version_2_4)
{
    assert_near(time_written_by("2.2.0-dev", "2500000.000000"), 2.5);
    assert_near(time_written_by("1.9.1", "2500000"), 2.5);
    assert_near(time_written_by("2.2.0", "2.500000"), 2.5);
    assert_near(time_written_by("2.10.0", "3"), 3);
}

Test(caliper, a_gpus_durations_are_nanoseconds_unless_they_were_scaled)
{
    const struct answer *summed =
        ask("%s", edited("gpu/*.cali", "s/scale#\\(.*\\),parent=18/sum#\\1,parent=5/"));
    cr_assert_str_eq(summed->metrics.items[1].unit, "nanoseconds");
    const struct answer *scaled = ask("%s", edited("gpu/*.cali", "s/,parent=18/,parent=5/"));
    cr_assert_str_eq(scaled->metrics.items[1].unit, "seconds");
}

Test(caliper, the_timers_inclusive_duration_is_not_added_upward)
{
    const char *script = "s/time.duration.ns/time.inclusive.duration.ns/; s/=1000000000/=5e9/";
    const struct answer *answer = ask("%s", edited("gpu/*.cali", script));
    assert_near(total(answer, "time"), 5);
    assert_near(exclusive(answer, "main", "time"), 1);

    script = "s/min#time.duration/sum#time.inclusive.duration/";
    const struct answer *both = ask("%s", edited("ranks/profile.cali", script));
    cr_assert_eq(both->metrics.count, 1);
    assert_near(total(both, "time"), 21.25);
}

Test(caliper, a_file_for_each_rank_is_one_run)
{
    shell("cd %s && grep -v data=10= %s/caliper/ranks/profile.cali >a.cali && "
          "grep -v data=2= %s/caliper/ranks/profile.cali >b.cali",
          scratch_folder(), FIXTURES, FIXTURES);
    cr_assert_str_eq(printed("--report=csv --imbalance %s", scratch_folder()),
                     printed("--report=csv --imbalance caliper/ranks"));
    cr_assert_str_empty(ask("%s", scratch_folder())->warnings);
}

Test(caliper, a_cut_file_opens_with_a_warning)
{
    const struct answer *answer = ask("%s", edited("ranks/profile.cali", "20,$d"));
    assert_near(total(answer, "time"), 10.75);
    assert_contains(answer->warnings, "it may be truncated");
}

Test(caliper, damage_is_refused_with_its_line_and_cause)
{
    static const char *const cases[][2] = {
        {"17s/ref=31/ref=77/", "edited.cali:17: node 77 is used before it is defined"},
        {"17s/=4$//", "edited.cali:17: 4 attributes, but 3 values"},
        {"17s/=4$/=4x/", "edited.cali:17: '4x' is not a valid value for sum#sum#time.duration"},
        {"17s/data=10/data=-1/", "edited.cali:17: '-1' is not a rank"},
        {"17s/attr=16/attr=40/", "edited.cali:17: node 40 is used as an attribute, but is not one"},
        {"11s/id=40,//", "edited.cali:11: a node without an id or an attribute"},
        {"/=ctx/d", "no record has a time, a count or another cost"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(refusal("%s", edited("ranks/profile.cali", cases[i][0])), cases[i][1]);
}
