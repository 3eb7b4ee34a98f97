/* The mean of repetitions. tests/study/compare/test_repeats.c has its values. */
#include "model/instructions.h"
#include "tests/support/ask.h"
#include "tests/support/loaded.h"
#include "transform/mean.h"

Test(mean, a_binary_with_a_debug_file_is_listed_once)
{
    const char *path = scratch_text(
        "dump", "# callgrind format\npositions: instr\nevents: Ir\nob=app\nfn=main\n0x1000 5\n");
    struct profile *repeats[] = {loaded(path), loaded(path)};
    profile_intern(repeats[1], "a name that moves the ids of those after it");
    for (size_t i = 0; i < COUNT_OF(repeats); i++)
        repeats[i]->instructions->files.items[0].debug_path =
            profile_intern(repeats[i], "app.debug");
    struct profile *mean =
        mean_of_repeats(&(profile_list){repeats, 2, 2}, (double[]){1, 1}, NULL, &(struct error){0});
    cr_assert_eq(mean->instructions->files.count, 1);
    cr_assert_eq(mean->instructions->all.count, 1);
    profile_free(mean);
    profile_free(repeats[0]);
    profile_free(repeats[1]);
}
