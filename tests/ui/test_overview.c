/* The first screen: the findings, and the panes and keys that follow them. */
#include "tests/support/planted.h"
#include "tests/support/screen.h"

TestSuite(overview, .fini = screen_close);

static void open_late_rank(const char *options)
{
    screen_open_overview("%s %s", options,
                         planted("run",
                                 "10/10 700 main:5;relax:20;exp@libm.so.6;exp_inline@libm.so.6\n"
                                 "10/10 300 main:7;MPI_Allreduce@libmpich.so.12;poll@libc.so.6\n"
                                 "10/11 50 start_thread@libc.so.6;poll@libc.so.6\n"
                                 "20/20 700 main:5;relax:20;exp@libm.so.6;exp_inline@libm.so.6\n"
                                 "20/20 300 main:6;edge:30\n"));
}

static void open_example(void)
{
    screen_open_overview("%s/heat-before", example_folder());
}

Test(overview, the_first_screen_has_the_account_the_findings_and_their_evidence)
{
    open_example();
    /* clang-format off */
    assert_screen(
        " heat-before (con..  8 ranks [0 Overview] 1 Tree  2 Callers  3 Callees  4 Flat\n"
        " ########################################=====================================+\n"
        " # compute 51%   = waiting for late workers 48%   + communication 1%\n"
        "- Findings: 8 workers, 18.9 s --------------------------------------------------\n"
        ">  48%  Rank 5 has too much work                             saves up to 9.00 s\n"
        "        conductivity at heat.c:20 takes 17.0 s on rank 5 and 8.00 s on average.\n"
        "        The others wait in MPI_Allreduce, called from global_sum at heat.c:54.\n"
        "        Divide the work by its cost and not by its count, or schedule it\n"
        "        dynamically.\n"
        "   42%  conductivity is a hot spot\n"
        "    6%  relax is a hot spot\n"
        " With nothing else changed, the run would take at best 14.1 s on 16 workers,   v\n"
        "- By own time ------------------+- heat.c:20, lines' own cost ------------------\n"
        "   48.7% =-  MPI_Allreduce      |            17     double sum = 1;\n"
        ">  42.3% =   conductivity       |            18     double term = 1;\n"
        "    6.3%     relax              |    6.3% _  19     for (int n = 1; term > 1e-..\n"
        "    2.1%     residual           |>  25.4% #  20         term *= x / n;\n"
        "    0.5%     light_burner       |    5.3% _  21         sum += term;\n"
        "             <program root>     |            22     }\n"
        "             main               |    2.6% _  23     return 0.1 + 0.1 / sum;\n"
        "             step               |            24 }\n"
        "- main > step > relax > conductivity -------------------------------------------\n"
        " . . . . o # o .  own cost by worker: mean 8.00 s, most 17.0 s on rank 5\n"
        " Tab next pane  Enter evidence  / search  c callers  : commands  ? help  q quit\n");
    /* clang-format on */
}

Test(overview, it_is_drawn_before_anything_is_worked_out_for_it)
{
    screen_start_on("xterm-256color", 80, 24,
                    keep(format_text("%s/heat-before", example_folder())));
    assert_shows("[0 Overview]");
    assert_shows("Summing up");
    cr_assert_null(screen_browser()->tabs[TAB_OVERVIEW].view);
    press("4");
    assert_selected("MPI_Allreduce");
}

Test(overview, options_about_rows_open_the_table)
{
    static const char *const options[] = {"--view=tree", "--zoom=relax", "--filter=edge",
                                          "--sort=name", "--imbalance"};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        open_late_rank(options[i]);
        assert_shows("[1 Tree]");
    }
}

Test(overview, the_panes_and_the_keys_follow_the_selected_finding)
{
    open_example();
    press("End Up");
    assert_selected("relax is a hot spot");
    assert_shows("heat.c:45");
    assert_shows("- main > step > relax -");
    press("t");
    assert_shows("relax by worker: time exclusive");
    press("Esc c");
    assert_shows("zoom relax");
    press("Backspace");
    assert_selected("relax is a hot spot");
    press("1");
    assert_selected("69: relax");
}

Test(overview, tab_moves_the_arrows_to_the_procedures_and_then_to_the_source)
{
    open_example();
    press("Tab Up");
    assert_selected("Rank 5 has too much work");
    assert_shows("global_sum > MPI_Allreduce");
    assert_shows("heat.c:54");
    press("Tab Down");
    assert_shows("heat.c:55");
    press("Tab");
    assert_shows("heat.c:20");
    press("Shift-Tab Shift-Tab Up Enter");
    assert_selected("54: MPI_Allreduce");
}

Test(overview, a_procedure_that_waits_in_a_library_is_listed_with_its_calls)
{
    screen_open_overview(
        "%s", planted("run", "1/1 800 main:5;dump:9;write@libc.so.6\n1/1 200 main:6;solve:3\n"));
    assert_shows("80.0% ========   dump with calls");
}

Test(overview, it_follows_hiding_a_thread_and_a_baseline)
{
    open_example();
    type("xconductivity\n");
    assert_shows("relax at heat.c");
    press("Backspace t Enter");
    assert_shows("only rank 5");
    assert_selected("conductivity is a hot spot");
    const char *folder = example_folder();
    screen_open_overview("--baseline=%s/heat-before %s/heat-after", folder, folder);
    assert_shows("2.06 s; the baseline took 18.9 s");
    assert_selected("The cost of conductivity fell");
}

Test(overview, enter_shows_the_evidence_and_backspace_returns_to_the_finding)
{
    open_late_rank("--view=summary");
    assert_shows("2 workers, 1.00 s of CPU time at most; 1 helper left out");
    assert_selected("15%  Thread 20 (app) works while");
    press("Enter");
    assert_selected("edge");
    assert_shows("edge by worker: CPU time exclusive, 1 helper left out");
    press("Backspace Down");
    assert_selected("relax is a hot spot");
    press("Enter");
    assert_selected("relax");
    assert_shows("exp");
    press("Backspace");
    assert_selected("relax is a hot spot");
    press("1");
    assert_shows("[1 Tree]");
    assert_lacks("imbalance");
}

Test(overview, it_scrolls_on_a_small_screen)
{
    open_late_rank("--view=summary");
    resize_to(40, 10);
    press("End Down Down Down Down Down Down Down Down Down Down Down Down Down Down Down");
    assert_shows("on 32.");
}

Test(overview, own_code_and_collapsing_come_and_go)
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

Test(overview, the_plot_counts_helpers_only_by_thread)
{
    open_late_rank("");
    press("t");
    assert_lacks("thread 11");
    for (int turn = 0; turn < 3 && !strstr(screen_text(), "by thread"); turn++)
        press("p");
    assert_shows("thread 11");
}
