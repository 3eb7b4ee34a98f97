/* Files that are read in place, and change while they are open. */
#include "base/bytes.h"
#include "base/path.h"
#include "model/values.h"
#include "tests/support/ask.h"
#include "tests/support/loaded.h"
#include "tests/support/shell.h"
#include "ui/cli/bus_error.h"

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#define FIRST_RANK "1.my-app-000002-000-*.metric-db"

static const struct {
    const char *folder, *file;
} cases[] = {
    {"hpctoolkit-xml/ranks", FIRST_RANK},       {"hpctoolkit-xml/joined", "experiment-1.mdb"},
    {"hpctoolkit-xml/version-4", "profile.db"}, {"hpctoolkit-db/ranks", "profile.db"},
    {"hpctoolkit-db/ranks", "cct.db"},
};

/* Opens a copy of a case, and then runs a command on one of its files. */
static struct profile *open_and_run(size_t at, const char *command)
{
    const char *copy = keep(path_join(scratch_folder(), "copy"));
    cr_assert_eq(shell("rm -rf '%s' && cp -R '" FIXTURES
                       "/%s' '%s' && touch -t 202001010000 '%s'/*",
                       copy, cases[at].folder, copy, copy)
                     .status,
                 0);
    struct profile *profile = loaded(copy);
    cr_assert_eq(shell("cd '%s' && file=$(echo %s) && %s", copy, cases[at].file, command).status,
                 0);
    return profile;
}

static void check_refused(size_t at, const char *command)
{
    struct profile *profile = open_and_run(at, command);
    const struct threads *threads = &profile->threads;
    struct error across = {0};
    double *sums = keep(allocate(threads->count, sizeof *sums));
    cr_assert_not(threads->reader->add_per_thread(threads->state, TOTAL_SLOT,
                                                  column_index(0, INCLUSIVE), sums, &across));
    assert_contains(across.text, "changed while it was open");

    struct error one = {0};
    struct values values = {0};
    cr_assert_not(threads->reader->read_thread(threads->state, 0, &values, &one));
    cr_assert_str_eq(one.text, across.text);
    cr_assert_not_null(profile_thread(profile, 0).label);
    values_free(&values);
    profile_free(profile);
}

Test(changed_files, one_that_is_cut_or_overwritten_is_not_read)
{
    for (size_t at = 0; at < COUNT_OF(cases); at++) {
        check_refused(at, ": >$file");
        check_refused(at, "printf xx | dd of=$file bs=1 seek=40 conv=notrunc 2>&1");
    }
}

Test(changed_files, a_rank_from_a_new_run_is_not_read)
{
    check_refused(0, "cp $file new && mv new $file");
}

Test(changed_files, a_mapped_one_outlasts_its_removal)
{
    struct profile *profile = open_and_run(2, "rm $file && echo new >$file");
    struct error error = {0};
    struct values values = {0};
    cr_assert(profile->threads.reader->read_thread(profile->threads.state, 0, &values, &error));
    cr_assert_gt(values_cell_count(&values), 0);
    values_free(&values);
    profile_free(profile);
}

Test(changed_files, a_cut_in_the_middle_of_a_read_ends_with_a_message)
{
    const char *path = scratch_text("profile.db", "values");
    const char *log = scratch_text("log", "");
    pid_t child = fork();
    if (!child) {
        struct bytes bytes;
        struct error error = {0};
        bus_error_catch();
        bool ready = freopen(log, "w", stderr) && setvbuf(stderr, NULL, _IONBF, 0) == 0 &&
                     bytes_map(&bytes, path, &error) && truncate(path, 0) == 0;
        _exit(ready ? bytes.at[0] : 2);
    }
    int status;
    cr_assert_eq(waitpid(child, &status, 0), child);
    cr_assert(WIFEXITED(status) && WEXITSTATUS(status) == 1);
    assert_contains(file_text(log), "/profile.db: truncated or removed while it was open");
}
