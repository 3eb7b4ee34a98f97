/* The summary, its evidence, and the keys for own code and workers. */
#include "tests/support/planted.h"
#include "tests/support/screen.h"

TestSuite(summary_pane, .fini = screen_close);

static void open_late_rank(const char *options)
{
    screen_open("%s %s", options,
                planted("run", "10/10 700 main:5;relax:20;exp@libm.so.6;exp_inline@libm.so.6\n"
                               "10/10 300 main:7;MPI_Allreduce@libmpich.so.12;poll@libc.so.6\n"
                               "10/11 50 start_thread@libc.so.6;poll@libc.so.6\n"
                               "20/20 700 main:5;relax:20;exp@libm.so.6;exp_inline@libm.so.6\n"
                               "20/20 300 main:6;edge:30\n"));
}

Test(summary_pane, the_first_finding_follows_the_first_screen)
{
    open_late_rank("");

    assert_selected("20: exp ");
    assert_lacks("Serial");
    browser_idle(screen_browser());
    assert_shows("2 workers, 1 helper");
    assert_shows(" 0 Serial 15%: edge at app.c:30 takes 300 ms on thread 20");
    press("H");
    assert_selected("exp_inline");
}

Test(summary_pane, enter_shows_the_evidence_and_backspace_returns_to_the_finding)
{
    open_late_rank("--view=summary");
    assert_selected("15%  Thread 20 (app) works while");
    press("Enter");
    assert_selected("edge");
    assert_shows("edge by worker: cpu-clock exclusive, 1 helper left out");
    press("Backspace Down");
    assert_selected("relax is a hot spot");
    press("Enter");
    assert_selected("relax");
    assert_shows("exp");
    press("Backspace");
    assert_selected("relax is a hot spot");
    press("0");
    assert_shows("[1 Tree]");
    assert_lacks("imbalance");
}

Test(summary_pane, it_scrolls_on_a_small_screen)
{
    open_late_rank("--view=summary");
    resize_to(40, 10);
    press("End Down Down Down Down Down Down Down Down Down Down Down Down Down Down Down");
    assert_shows("on 32.");
}

Test(summary_pane, own_code_and_collapsing_come_and_go)
{
    open_late_rank("--view=flat");
    assert_shows("exp_inline");
    press("o");
    assert_lacks("exp_inline");
    press("o X");
    type("^relax$\n");
    assert_lacks("exp_inline");
    press("Backspace");
    assert_shows("exp_inline");
}

Test(summary_pane, the_plot_counts_helpers_only_by_thread)
{
    open_late_rank("");
    press("t");
    assert_lacks("thread 11");
    for (int turn = 0; turn < 3 && !strstr(screen_text(), "by thread"); turn++)
        press("p");
    assert_shows("thread 11");
}
