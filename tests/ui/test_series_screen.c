/* A series in the browser, and keeping a run from it. */
#include "base/path.h"
#include "tests/support/screen.h"

TestSuite(series_screen, .fini = screen_close);

/* From 1 to `count` workers. solve scales, and each worker repeats setup. */
static void open_sizes(int count)
{
    const char *sizes = "1";
    const char *paths = "";
    for (int workers = 1; workers <= count; workers++) {
        const char *name = keep(format_text("p%d", workers));
        scratch_text(name, keep(format_text("main;solve 12000\nmain;setup %d\n", 1000 * workers)));
        sizes = workers > 1 ? keep(format_text("%s,%d", sizes, workers)) : sizes;
        paths = keep(format_text("%s %s", paths, name));
    }
    set_working_folder(scratch_folder());
    screen_open("--series=strong --sizes=%s %s", sizes, paths);
}

Test(series_screen, the_hot_path_follows_the_loss_and_every_view_has_the_runs)
{
    open_sizes(4);
    assert_shows("strong scaling from 1 to 4 workers");
    assert_selected("setup");
    assert_selected("+18.8%  |-- setup                 1000   1000   1000   1000 ####");
    for (const char *key = "234"; *key; key++) {
        press((char[]){*key, '\0'});
        assert_shows("12000   6000   4000   3000");
    }
}

Test(series_screen, t_plots_the_row_beside_the_ideal)
{
    open_sizes(4);
    press("t");
    assert_shows("setup by run");
    assert_shows("ideal 250  loss 750  in p4, 4 workers");
    press("Left");
    assert_shows("in p3, 3 workers");
}

Test(series_screen, many_runs_scroll)
{
    open_sizes(12);
    press("4");
    assert_shows("12000");
    assert_lacks("1091");
    press("] ] ] ] ] ] ] ]");
    assert_shows("1091");
}

Test(series_screen, w_keeps_the_last_run_as_pprof)
{
    open_sizes(4);
    press("w");
    type("last.pb.gz");
    press("Enter");
    const struct answer *answer =
        ask("%s", (char *)keep(path_join(scratch_folder(), "last.pb.gz")));
    cr_assert_str_eq(answer->format, "pprof");
    assert_near(inclusive(answer, "main > setup", "samples"), 4000);
}
