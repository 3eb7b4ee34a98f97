#include "tests/support/planted.h"
#include "tests/support/schedule.h"
#include "tests/support/screen.h"

#include <locale.h>
#include <string.h>

TestSuite(timeline_pane, .fini = screen_close);

/* 10 s, on 60 columns that begin at this one. */
enum { LEFT = 19 };

static void open_steps(const char *options)
{
    screen_open_on(
        "xterm", 81, 24,
        keep(format_text("%s %s", options,
                         schedule_steps((struct steps){3, .extra = 1, .growth = 1, .start = 1}))));
}

static int line_of(const char *part)
{
    const char *screen = screen_text();
    assert_contains(screen, part);
    int line = 0;
    for (const char *at = screen; at < strstr(screen, part); at++)
        line += *at == '\n';
    return line;
}

static void step_right(int columns)
{
    while (columns--)
        press("Right");
}

Test(timeline_pane, is_offered_only_where_there_are_times)
{
    open_steps("");
    resize_to(120, 24);
    assert_shows("T timeline");
    screen_close();
    screen_open("%s", scratch_text("a.folded", "a 1\n"));
    resize_to(120, 24);
    assert_lacks("T timeline");
    press("T");
    assert_shows("has no timestamps");
}

Test(timeline_pane, marks_the_selected_row_without_colour)
{
    open_steps("--view=timeline --focus=refine");
    assert_shows(
        "process 1 thread 1 ,,,,,,aaaaaa......aaaaaa............aaaaaa..................\n");
    assert_shows(
        "process 2 thread 2 ,,,,,,aaaaaaRRRRRRaaaaaaRRRRRRRRRRRRaaaaaaRRRRRRRRRRRRRRRRRR\n");
    assert_shows(
        " refine                         ######      ############      ##################\n");
    assert_shows(". MPI_Allreduce  a advance  R refine  , MPI_Bcast  e read_mesh");
    assert_shows("Capitals mark the selected row");
    press("b");
    assert_shows("Timeline by activity");
    assert_shows("cC compute");
    press("b (");
    assert_shows("Timeline at depth 0, at 0 s: main 100.0%");
}

Test(timeline_pane, with_256_colours_its_cells_have_no_letters)
{
    if (!setlocale(LC_CTYPE, "C.UTF-8"))
        cr_skip_test("there is no C.UTF-8 locale");
    screen_open_on(
        "xterm-256color", 81, 24,
        keep(format_text("--view=timeline --focus=refine %s",
                         schedule_steps((struct steps){3, .extra = 1, .growth = 1, .start = 1}))));
    assert_shows("process 2 thread 2 ▅▅▅▅▅▅▅▅▅▅▅▅▇▇▇▇▇▇▅▅▅▅▅▅▇▇▇▇▇▇▇▇▇▇▇▇▅▅▅▅▅▅▇▇");
    assert_shows("▇ MPI_Allreduce  ▇ advance  ▇ refine");
}

Test(timeline_pane, the_legend_tells_what_a_marked_sign_means)
{
    open_steps("--view=timeline --focus=MPI_Allreduce");
    assert_shows("aaaaaa::::::aaaaaa");
    assert_shows(": MPI_Allreduce  a advance");
    assert_shows(": marks the selected row");
}

Test(timeline_pane, the_rows_follow_a_range_that_keys_choose)
{
    open_steps("--view=flat");
    press("T");
    step_right(12);
    press(",");
    step_right(11);
    press(".");
    assert_shows("time 2 s to 4 s");
    assert_shows("8.000 s 100.0%");
    assert_lacks("> read_mesh");
    press("Y");
    assert_shows("--time=2:4");
    press("Backspace Backspace");
    assert_shows("40.00 s 100.0%");
    press("+ |");
    assert_shows("20.00 s 100.0%");
    press("- |");
    assert_shows("40.00 s 100.0%");
}

Test(timeline_pane, a_drag_chooses_a_range_and_a_second_click_goes_to_the_context)
{
    open_steps("--view=timeline");
    int y = line_of("process 2");
    click(LEFT + 1 + 12, y);
    send_event((struct event){EVENT_RELEASE, .x = LEFT + 1 + 23, .y = y});
    assert_shows("time 2 s to 4 s");
    y = line_of("process 2");
    for (int i = 0; i < 2; i++) {
        click(LEFT + 1 + 14, y);
        send_event((struct event){EVENT_RELEASE, .x = LEFT + 1 + 14, .y = y});
    }
    assert_selected("refine");
}

Test(timeline_pane, enter_goes_to_the_context_of_a_cell)
{
    open_steps("--view=flat");
    press("T Down Enter");
    assert_shows("[1 Tree]");
    assert_selected("MPI_Bcast");
}

Test(timeline_pane, many_lanes_are_banded_or_scroll)
{
    struct schedule schedule;
    schedule_open(&schedule);
    screen_open("--view=timeline %s", schedule_close(&schedule, 2000, 1));
    assert_shows("-1999");
    assert_shows("of 2000");
    press("B");
    for (int i = 0; i < 30; i++)
        press("Down");
    assert_shows(">process 30 thread 30");
    assert_lacks("process 0 ");
}

Test(timeline_pane, is_the_evidence_of_time_off_the_cpu)
{
    setenv("NO_COLOR", "1", true);
    screen_open_overview(
        "%s", planted_in_time("run", "1/1 200 main;relax\n1/1 600 -\n1/1 200 main;relax\n"));
    press("Enter");
    assert_shows("RRRRRRRR    ");
    press("Backspace");
    assert_shows("has no samples for");
}
