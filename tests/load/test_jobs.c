/* A run of many files reads the same on any number of threads, and tells how far it is. */
#include "load/load.h"
#include "tests/support/fixtures.h"

#include <string.h>

enum { RANKS = 40 };

/* Rank N spends N + 1 in f. Odd ranks list their entries the other way round. */
static void write_rank(unsigned rank, const char *fault)
{
    const char *root = keep(format_text("\"main\" 1 1 10 %u 0 GROUP=\"TAU_DEFAULT\"\n", rank + 11));
    const char *below = keep(format_text("\"f\" 1 0 %u %u 0 GROUP=\"TAU_DEFAULT\"\n"
                                         "\"main => f\" 1 0 %u %u 0 GROUP=\"TAU_CALLPATH\"\n",
                                         rank + 1, rank + 1, rank + 1, rank + 1));
    scratch_text(
        keep(format_text("profile.%u.0.0", rank)),
        keep(format_text("3 templated_functions_MULTI_TIME\n# Name Calls\n%s%s%s0 aggregates\n",
                         fault, rank % 2 ? below : root, rank % 2 ? root : below)));
}

static const char *many_ranks(void)
{
    for (unsigned rank = 0; rank < RANKS; rank++)
        write_rank(rank, "");
    return scratch_folder();
}

Test(jobs, change_no_report_of_any_fixture)
{
    const path_list *cases = fixture_cases();
    array_each (arguments, cases)
        cr_expect_str_eq(printed("--report=json --jobs=5 %s", *arguments),
                         printed("--report=json --jobs=1 %s", *arguments), "%s", *arguments);
}

Test(jobs, each_rank_keeps_its_own_values)
{
    const char *folder = many_ranks();
    assert_near(inclusive(ask("--jobs=3 %s", folder), "main > f", "TIME"),
                RANKS * (RANKS + 1) / 2.0);
    for (unsigned rank = 0; rank < RANKS; rank += 13)
        assert_near(inclusive(ask("--jobs=3 --rank=%u %s", rank, folder), "main > f", "TIME"),
                    rank + 1);
}

Test(jobs, the_first_fault_in_the_order_of_the_files_is_told)
{
    const char *folder = many_ranks();
    write_rank(9, "\"g\" x\n");
    write_rank(10, "\"g\" x\n");
    for (unsigned jobs = 1; jobs < 9; jobs++)
        assert_contains(refusal("--jobs=%u %s", jobs, folder),
                        "profile.9.0.0:3: expected an entry");
}

static bool stop_reading_halfway(void *last, const char *phase, double fraction)
{
    if (strcmp(phase, "reading") != 0)
        return true;
    cr_expect_geq(fraction, *(double *)last);
    *(double *)last = fraction;
    return fraction < 0.5;
}

Test(jobs, progress_is_of_all_files_and_can_stop_them)
{
    const char *folder = many_ranks();
    double last = 0;
    struct load_options options = {
        .jobs = 3, .progress = &(struct progress){stop_reading_halfway, .state = &last}};
    struct error error = {0};
    cr_assert_null(load_profile(&folder, 1, &options, &error));
    assert_contains(error.text, "Stopped reading");
    cr_assert(last >= 0.5 && last < 0.55);
}
