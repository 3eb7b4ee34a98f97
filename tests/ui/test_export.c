/* The keys w and Y take what is on the screen. */
#include "tests/support/screen.h"
#include "tests/support/shell.h"

#include <unistd.h>

TestSuite(export, .fini = screen_close);

/* Returns the file, which the command that it names must print too. */
static const char *write_after(const char *keys, const char *name)
{
    set_working_folder(scratch_folder());
    screen_open_overview("%s/heat-traced", example_folder());
    press(keys);
    unlink(name);
    type(keep(format_text("w%s\n", name)));
    const char *command = strstr(screen_browser()->message, "\nproftree ");
    cr_assert_not_null(command, "%s", screen_text());
    cr_assert_str_eq(shell("%s%s", PROGRAM, command + strlen("\nproftree")).output, file_text(name),
                     "%s", command);
    return file_text(name);
}

Test(export, each_screen_is_written_as_its_command_prints_it)
{
    assert_contains(write_after("", "a.md"), "#### 48%: Rank 5 has too much work");
    assert_contains(write_after("", "a.txt"), "Rank 5 has too much work");
    assert_contains(write_after("4", "a.HTML"), "<h2>Findings</h2>");
    assert_contains(write_after("F Up z", "a.svg"), "<title>conductivity: 64.00 s");
    assert_contains(write_after("4", "a.svg"), "<title>Total: 151.2 s 100.0%");
    assert_contains(write_after("T b +", "a.svg"), "timeline by activity, from 0 s to 9.45 s");
    assert_contains(write_after("T", "a.json"), "\"lanes\"");
    assert_contains(write_after("T Tab", "a.json"), "\"findings\"");
}

Test(export, y_names_the_picture_of_a_flame_graph)
{
    screen_open("stacks/folded");
    press("F Y");
    assert_contains(screen_browser()->message, "--report=svg --view=tree");
}

Test(export, an_unknown_ending_gets_a_question)
{
    set_working_folder(scratch_folder());
    screen_open("%s", scratch_text("run", "main;f 3\n"));
    type("wflame.png\n");
    assert_shows("The ending of flame.png names no format.");
    press("x");
    cr_assert_neq(access("flame.png", F_OK), 0);
    type("wnotes\nm");
    assert_contains(file_text("notes"), "| **Total** |");
}
