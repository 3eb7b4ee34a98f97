/* The mean of repetitions. tests/study/compare/test_repeats.c has its values. */
#include "model/instructions.h"
#include "tests/support/ask.h"
#include "tests/support/loaded.h"
#include "transform/mean.h"

Test(mean, a_later_repetition_keeps_the_name_of_its_debug_file)
{
    const char *path = scratch_text(
        "dump", "# callgrind format\npositions: instr\nevents: Ir\nob=app\nfn=main\n0x1000 5\n");
    struct profile *repeats[] = {loaded(path), loaded(path)};
    profile_intern(repeats[0], "the name that has the same id in the first repetition");
    array_last(&repeats[1]->instructions->files).debug_path =
        profile_intern(repeats[1], "app.debug");
    struct profile *mean =
        mean_of_repeats(&(profile_list){repeats, 2, 2}, (double[]){1, 1}, NULL, &(struct error){0});
    cr_assert_str_eq(profile_text(mean, array_last(&mean->instructions->files).debug_path),
                     "app.debug");
    profile_free(mean);
    profile_free(repeats[0]);
    profile_free(repeats[1]);
}
