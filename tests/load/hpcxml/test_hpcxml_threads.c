#include "base/bytes.h"
#include "base/directory.h"
#include "base/path.h"
#include "load/load.h"
#include "tests/support/ask.h"

#define SUM "T (s):Sum"
#define LAST_RANK "1.my-app-000010-000-7f0101-4242-0.metric-db"

static const char *const forms[] = {FIXTURES "/hpctoolkit-xml/ranks",
                                    FIXTURES "/hpctoolkit-xml/joined",
                                    FIXTURES "/hpctoolkit-xml/version-4"};

static void copy_folder(const char *folder)
{
    path_list paths = {0};
    path_list_matching(&paths, folder, "*");
    array_each (path, &paths) {
        struct bytes bytes;
        struct error error = {0};
        cr_assert(bytes_map(&bytes, *path, &error));
        scratch_bytes(path_basename(*path), bytes.at, bytes.size);
        bytes_unmap(&bytes);
    }
    string_list_free(&paths);
}

/* Copies a case, with one file's bytes from `offset` on overwritten, or cut off if NULL. */
static const char *damaged(const char *folder, const char *name, size_t offset, const char *bytes)
{
    copy_folder(folder);
    struct bytes file;
    struct error error = {0};
    char *path = path_join(folder, name);
    cr_assert(bytes_map(&file, path, &error));
    char *copy = duplicate(file.at, file.size, 1);
    for (size_t i = 0; bytes && bytes[i]; i++)
        copy[offset + i] = bytes[i];
    scratch_bytes(name, copy, bytes ? file.size : offset);
    free(copy);
    free(path);
    bytes_unmap(&file);
    return scratch_folder();
}

Test(hpctoolkit_xml_threads, every_form_gives_the_sum_and_each_thread_in_natural_order)
{
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        const struct answer *all = ask("'%s'", forms[i]);
        cr_assert_eq(all->threads, 3);
        cr_assert_str_empty(all->warnings);
        assert_near(total(all, SUM), 66);
        assert_near(exclusive(all, "main > solve", SUM), 60);
        for (int thread = 0; thread < 3; thread++) {
            const struct answer *one = ask("--thread=%d '%s'", thread, forms[i]);
            assert_near(total(one, SUM), 11 * (thread + 1));
            assert_near(exclusive(one, "main", SUM), thread + 1);
            assert_near(inclusive(one, "main > solve > a.c:11", SUM), 10 * (thread + 1));
        }
    }
}

Test(hpctoolkit_xml_threads, one_cell_is_read_across_all_threads)
{
    enum { MAIN_SLOT = 1 };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        struct error error = {0};
        struct profile *profile = load_profile(&forms[i], 1, &(struct load_options){0}, &error);
        cr_assert_not_null(profile, "%s", error.text);
        const struct threads *threads = &profile->threads;
        double sums[] = {100, 100, 100};
        cr_assert(threads->reader->add_per_thread(threads->state, MAIN_SLOT,
                                                  column_index(0, EXCLUSIVE), sums, &error));
        cr_assert(sums[0] == 101 && sums[1] == 102 && sums[2] == 103);
        cr_assert_str_eq(profile_thread(profile, 0).label, "rank 2 thread 0");
        assert_contains(profile_thread(profile, 1).label, "rank 2 thread 500");
        cr_assert_str_eq(profile_thread(profile, 2).label, "rank 10 thread 0");
        profile_free(profile);
    }
}

Test(hpctoolkit_xml_threads, a_statistic_is_unknown_for_one_thread)
{
    assert_near(inclusive(ask("'%s'", forms[0]), "main", "T (s):Max"), 33);
    assert_near(inclusive(ask("--thread=0 '%s'", forms[0]), "main", "T (s):Max"), NAN);
}

Test(hpctoolkit_xml_threads, declared_files_may_be_gone)
{
    const struct answer *tree = ask("hpctoolkit-xml/summed");
    cr_assert_eq(tree->threads, 1);
    cr_assert_str_empty(tree->warnings);
}

Test(hpctoolkit_xml_threads, a_cut_file_is_named_and_the_others_still_read)
{
    const char *folder = damaged(forms[0], LAST_RANK, 50, NULL);
    assert_contains(ask("%s", folder)->warnings, LAST_RANK ": byte 50: truncated");
    assert_near(total(ask("--thread=1 %s", folder), SUM), 22);
    assert_contains(refusal("--thread=2 %s", folder), LAST_RANK ": byte 50: truncated");
}

Test(hpctoolkit_xml_threads, a_damaged_or_foreign_file_is_refused)
{
    assert_contains(refusal("--thread=2 %s", damaged(forms[0], LAST_RANK, 0, "X")),
                    "not a metric-db header");
    assert_contains(refusal("--thread=2 %s", damaged(forms[0], LAST_RANK, 27, "\x05")),
                    "its 5 nodes and 2 columns do not fit");
    assert_contains(refusal("--thread=2 %s", damaged(forms[0], LAST_RANK, 40, "\x7f\xff")),
                    "byte 40: a value is not a finite number");
}

Test(hpctoolkit_xml_threads, a_cut_joined_file_leaves_the_sum)
{
    const struct answer *tree = ask("%s", damaged(forms[1], "experiment-1.mdb", 200, NULL));
    cr_assert_eq(tree->threads, 1);
    assert_contains(tree->warnings, "experiment-1.mdb: byte 200: truncated");
    assert_near(total(tree, SUM), 66);
}

Test(hpctoolkit_xml_threads, version_4_needs_a_sound_profile_db)
{
    const char *alone =
        scratch_text("alone/a.xml", "<HPCToolkitExperiment version='4.0'><SecCallPathProfile>"
                                    "<SecCallPathProfileData/>");
    assert_contains(refusal("%s", alone), "version 4.0 keeps its values in profile.db");
    assert_contains(refusal("%s", damaged(forms[2], "profile.db", 20, NULL)), "truncated");
    assert_contains(refusal("%s", damaged(forms[2], "profile.db", 600, NULL)), "truncated");
    assert_contains(refusal("%s", damaged(forms[2], "profile.db", 16, "\x04")),
                    "not the profile.db of a version 4.0 experiment");
    assert_contains(refusal("%s", damaged(forms[2], "profile.db", 268, "\x7f\xff")),
                    "byte 268: a value is not a finite number");
}
