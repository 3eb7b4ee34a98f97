/* Names and text reports as people read them. */
#include "model/readable.h"
#include "present/shorten.h"
#include "tests/support/ask.h"
#include "tests/support/fixtures.h"
#include "ui/cli/options.h"
#include "view/source_search.h"

Test(readable, fortran_and_rust_read_as_in_their_source)
{
    static const char *const cases[][3] = {
        {"__grid_MOD_sweep", "", "grid::sweep"},
        {"__grid_MOD_sweep._omp_fn.0", "", "grid::sweep._omp_fn.0"},
        {"grid_mp_sweep_", "", "grid::sweep"},
        {"_QMgridPsweep", "", "grid::sweep"},
        {"sweep_", "a.F90", "sweep"},
        {"sweep_", "a.c", "sweep_"},
        {"big_mp_add", "", "big_mp_add"},
        {"__libc_start_main", "", "__libc_start_main"},
        {"app::run::h111f2759872ecfc7", "", "app::run"},
        {"_$LT$app..Grid$u20$as$u20$core..Drop$GT$::drop::h111f2759872ecfc7", "",
         "<app::Grid as core::Drop>::drop"},
        {"memcpy@@GLIBC_2.14", "", "memcpy"},
        {"app::hash", "", "app::hash"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_assert_str_eq(keep(readable_name(cases[i][0], cases[i][1])), cases[i][2]);
}

Test(readable, a_pattern_finds_both_spellings_and_reports_keep_the_symbol)
{
    const char *path = scratch_text("run", "main;__grid_MOD_sweep 3\nmain;other 1\n");
    cr_assert_not_null(row_at(ask("--focus=^grid::sweep$ %s", path), "__grid_MOD_sweep"));
    cr_assert_not_null(row_at(ask("--focus=_MOD_ %s", path), "__grid_MOD_sweep"));
    assert_contains(printed("%s", path), " __grid_MOD_sweep\n");
    assert_contains(printed("--width=80 %s", path), " grid::sweep\n");
}

Test(readable, shortening_keeps_the_telling_part)
{
    static const char *const cases[][2] = {
        {"physics::kernels::Stencil<double>::operator()(int) const", "Stencil"},
        {"physics::solve(Grid&)::{lambda(std::size_t)#1}::operator()(std::size_t) const", "solve"},
        {"physics::kernels::relax::h111f2759872ecfc7", "relax"},
        {"physics::kernels::relax::{{closure}}::h111f2759872ecfc7", "relax"},
        {"physics::kernels::relax::<f64, alloc::vec::Vec<f64>>", "relax"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (int width = 9; width < 40; width++)
            assert_contains(
                keep(shorten_clip(shorten_name(cases[i][0], "", width, ".."), width, "..")),
                cases[i][1]);
}

static size_t longest_line(const char *text)
{
    size_t longest = 0;
    for (size_t size; *text; text += size + 1) {
        size = strcspn(text, "\n");
        longest = size > longest ? size : longest;
    }
    return longest;
}

Test(readable, every_report_fits_its_width)
{
    static const char *const asked[] = {"", "--view=callers", "--group-by=line", "--imbalance"};
    const path_list *cases = fixture_cases();
    array_each (each, cases)
        for (size_t i = 0; i < COUNT_OF(asked); i++)
            for (size_t width = 40; width < 130; width += 40) {
                const char *text = printed("--width=%zu %s %s", width, asked[i], *each);
                cr_assert_leq(longest_line(text), width, "%s %s:\n%s", *each, asked[i], text);
            }
}

Test(readable, small_rows_are_left_out_for_people_unless_asked_for)
{
    const char *path = scratch_text("run", "main;work 996\nmain;noise 4\n");
    cr_assert_null(strstr(printed("--width=80 %s", path), "noise"));
    assert_contains(printed("--width=80 %s", path), "under 0.5% of the total are left out");
    assert_contains(printed("--width=80 --depth=1 %s", path), "noise");
    assert_contains(printed("--width=80 --filter=noi %s", path), "noise");
    assert_contains(printed("%s", path), "noise");
}

Test(readable, people_get_cycles_first_and_scripts_the_first_event)
{
    const char *path =
        scratch_text("run", "app 1 1.0: 7 branch-misses:\n\t10 guess+0x1 (/app)\n\napp 1 1.1: 9 "
                            "cycles:\n\t20 spin+0x1 (/app)\n\n");
    assert_contains(printed("--width=80 --hot-path %s", path), "spin");
    assert_contains(printed("--hot-path %s", path), "guess");
}

Test(readable, no_folded_report_exceeds_its_total)
{
    const path_list *cases = fixture_cases();
    array_each (each, cases) {
        const struct answer *answer = ask("%s", *each);
        for (int flat = 0; flat < 2 && answer->metrics.count; flat++) {
            if (strchr(answer->metrics.items[0].name, '\'') ||
                !(answer->metrics.items[0].total > 0) || strstr(*each, "statistics") ||
                strstr(*each, "ratios"))
                continue;
            double sum = 0;
            const char *text =
                printed("--report=folded --view=%s '--metric=%s' %s", flat ? "flat" : "tree",
                        answer->metrics.items[0].name, *each);
            for (const char *end; (end = strchr(text, '\n')); text = end + 1)
                sum += strtod(memrchr(text, ' ', (size_t)(end - text)), NULL);
            cr_assert_leq(sum, answer->metrics.items[0].total * (1 + 1e-4), "%s: %g", *each, sum);
        }
    }
}

Test(readable, a_source_folder_finds_a_bare_name_unless_two_fit)
{
    struct profile *profile = profile_new();
    const char *folder = scratch_folder();
    struct source_hints hints = {.folders = {&folder, 1, 1}};
    path_list tried = {0};
    const char *first = scratch_text("tree/solver/md.cpp", "");
    cr_assert_str_eq(keep(source_search(profile, "md.cpp", &hints, &tried)), first);
    scratch_text("tree/tests/md.cpp", "");
    string_list_free(&tried);
    cr_assert_null(source_search(profile, "md.cpp", &hints, &tried));
    cr_assert_str_eq(keep(source_search(profile, "/build/solver/md.cpp", &hints, &tried)), first);
    string_list_free(&tried);
    profile_free(profile);
}
