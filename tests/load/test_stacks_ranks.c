/* Several files of stacks, and what a loaded profile knows about its samples. */
#include "load/load.h"
#include "tests/support/ask.h"
#include "tests/support/loaded.h"

#define WORK "cycles: \n\t1190 work+0x10 (/opt/app)\n\n"

Test(stacks_ranks, perf_files_are_ranks_in_the_order_of_their_names)
{
    scratch_text("r10.perf", "# hostname : n2\napp 5/7 1.5: 900 " WORK);
    scratch_text("r2.perf", "# hostname : n1\napp 5/9 1.5: 20 " WORK "app 5/7 1.6: 100 " WORK);
    const struct answer *tree = ask("%s", scratch_folder());
    cr_assert_eq(tree->threads, 3);
    cr_assert_str_eq(tree->warnings, "");
    assert_near(total(ask("--thread=0 %s", scratch_folder()), "cycles"), 100);
    assert_near(total(ask("--thread=2 %s", scratch_folder()), "cycles"), 900);

    struct profile *profile = loaded(scratch_folder());
    struct thread last = profile_thread(profile, 2);
    cr_assert_str_eq(last.label, "r10.perf thread 7 (app)");
    cr_assert_str_eq(last.node, "n2");
    cr_assert(last.rank == 1 && last.process == 5 && last.number == 7);
    assert_near(profile->metrics.items->period, 340);
    profile_free(profile);
}

Test(stacks_ranks, a_file_that_is_alone_is_no_rank)
{
    struct profile *profile = loaded(scratch_text("in", "app 5/7 1.5: 9 " WORK));
    struct thread thread = profile_thread(profile, 0);
    cr_assert_str_eq(thread.label, "thread 7 (app)");
    cr_assert(thread.rank == UNKNOWN_NUMBER && thread.process == 5);
    profile_free(profile);
}

Test(stacks_ranks, files_of_one_name_are_told_apart_by_their_folders)
{
    const char *paths[] = {scratch_text("n10/out", "main;f 1\n"),
                           scratch_text("n9/out", "main;worker 2 4\n")};
    struct profile *profile = load_profile(paths, 2, &(struct load_options){0}, &(struct error){0});
    cr_assert_str_eq(profile_thread(profile, 0).label, "n9/out");
    cr_assert_eq(profile_thread(profile, 1).rank, 1);
    profile_free(profile);
    assert_near(total(ask("--thread=0 %s %s", paths[0], paths[1]), "samples"), 4);
}

static const char *warnings_for(const char *one, const char *other)
{
    return ask("%s %s", scratch_text("a", one), scratch_text("b", other))->warnings;
}

Test(stacks_ranks, different_programs_are_told)
{
    assert_contains(warnings_for("app 7 1.5: 9 " WORK, "cc 7 1.5: 9 cycles: \n\t11 f (/bin/cc)\n"),
                    "different programs");
    assert_contains(
        warnings_for("app 7 1.5: 9 " WORK, "app 7 1.5: 9 cycles: \n\t11 f (/bin/a.kokkos)\n"),
        "different programs");
    assert_contains(warnings_for("heat;main 1\n", "wave;main 1\n"), "different programs");
    cr_assert_str_eq(warnings_for("left 7 1.5: 9 " WORK, "right 7 1.5: 9 " WORK), "");
    cr_assert_str_eq(warnings_for("heat-17;main 1\n", "heat-18;main 1\n"), "");
}

static double period_of(const char *text)
{
    struct profile *profile = loaded(scratch_text("in", text));
    double period = profile->metrics.items->period;
    profile_free(profile);
    return period;
}

Test(stacks_ranks, folded_weights_are_samples_only_if_they_can_be)
{
    assert_near(period_of("a;b 3\na;c 70000\n"), 1);
    assert_near(period_of("a;b 3.5\na;c 7\n"), 0);
    assert_near(period_of("a;b 1001001\na;c 7007007\n"), 0);
}

Test(stacks_ranks, lost_samples_are_counted)
{
    struct profile *profile =
        loaded(scratch_text("in", "app 7 1.5: 9 " WORK "app 7 1.6: PERF_RECORD_LOST lost 3\n"));
    assert_near(profile->lost_fraction, 0.75);
    assert_contains(profile->warnings.items[0], "3 samples (75.0%) were lost");
    profile_free(profile);
}
