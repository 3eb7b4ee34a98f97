/* Source, threads, flame graph, metrics, and taking results away. */
#include "tests/support/screen.h"
#include "tests/support/shell.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>

TestSuite(panes, .fini = screen_close);

/* main calls work from two lines; the recorded folder does not exist. */
static const char *two_sites(void)
{
    return scratch_text("run/callgrind.out",
                        "events: Ir\nfl=/gone/lib/w.c\nfn=main\ncfn=work\ncalls=1 1\n6 "
                        "70\ncfn=work\ncalls=2 1\n7 30\nfn=work\n2 99\n3 1\n");
}

static const char source[] = "void work(void) {\r\n\tspin(); /* \033[2J */\r\n}\r\n\r\nint "
                             "main(void) {\r\n\twork();\r\n\twork(), work();\r\n}";

Test(panes, source_is_found_by_suffix_and_shows_each_lines_cost)
{
    scratch_text("run/w.c", "the shorter suffix");
    scratch_text("run/lib/w.c", source);
    screen_open("%s", two_sites());
    press("s");
    assert_shows("- w.c:2, lines with their calls");
    assert_shows(">       99  99.0% #   2     spin(); /* ?[2J */\n");
    assert_shows("        70  70.0% o   6     work();\n");
    press("}");
    assert_shows("w.c:6,");
    press("} } {");
    assert_shows("w.c:7,");
    press("Up");
    assert_shows("w.c:6,");
}

Test(panes, the_source_opens_at_the_hottest_line_and_steps_in_order_of_cost)
{
    scratch_text("run/w.c", "void work(void) {\n a();\n b();\n c();\n}\n");
    const char *same = "events: Ir\nfl=w.c\nfn=work\n1 1\n2 20\n3 9\n";
    screen_open("%s --baseline=%s", scratch_text("run/new", keep(format_text("%s4 70\n", same))),
                scratch_text("run/old", keep(format_text("%s4 30\n", same))));
    press("s");
    assert_shows(">       +40       70  70.0% #   4 ");
    press("}");
    assert_shows("w.c:2,");
    press("}");
    assert_shows("w.c:3,");
}

Test(panes, a_merged_caller_lists_its_call_sites)
{
    scratch_text("run/w.c", source);
    screen_open("%s", two_sites());
    press("c Down s");
    assert_shows("2 call sites:  w.c:6 70  w.c:7 30");
    assert_shows("w.c:6, the call");
    press("S");
    assert_shows("w.c:7, the call");
    press("i");
    assert_shows("30           /gone/lib/w.c:7");
}

Test(panes, a_missing_source_says_what_was_tried_and_a_map_finds_it)
{
    scratch_text("elsewhere/w.c", source);
    const char *profile = two_sites();
    cr_assert_eq(mkfifo(keep(format_text("%s/run/w.c", scratch_folder())), 0600), 0);
    screen_open("%s", profile);
    press("s");
    assert_shows("The file was not found");
    assert_shows("99.0% # line 2 in work");
    assert_shows("   /gone/lib/w.c\n");
    screen_open("--source-map=/gone/lib/=%s/elsewhere %s", scratch_folder(), profile);
    press("s");
    assert_shows("spin();");
}

Test(panes, the_editor_gets_the_file_name_untouched)
{
    const char *editor = scratch_text("editor", "#!/bin/sh\nprintf '<%s>' \"$@\" > \"$0.log\"\n");
    chmod(editor, 0700);
    setenv("EDITOR", keep(format_text("%s -n", editor)), 1);
    const char *file = scratch_text("run/$(a b); c.c", source);
    screen_open("%s",
                scratch_text("run/callgrind.out", "events: Ir\nfl=$(a b); c.c\nfn=work\n2 9\n"));
    press("e");
    cr_assert_str_eq(file_text(keep(format_text("%s.log", editor))),
                     keep(format_text("<-n><+2><%s>", file)));
}

Test(panes, the_source_stays_at_its_line_after_editing)
{
    setenv("EDITOR", "true", 1);
    scratch_text("run/a.c", source);
    screen_open("%s", scratch_text("run/callgrind.out", "events: Ir\nfl=a.c\nfn=work\n2 9\n"));
    press("s j");
    const char *before = screen_text();
    press("e");
    assert_screen(before);
}

Test(panes, a_source_that_two_folders_contain_is_found)
{
    scratch_text("a/b/c/x.c", source);
    screen_open("--source-dir=%s/a --source-dir=%s/a/b %s", scratch_folder(), scratch_folder(),
                scratch_text("run/callgrind.out", "events: Ir\nfl=/build/x.c\nfn=work\n2 9\n"));
    press("s");
    assert_shows("spin();");
}

static const char *ranks(unsigned count)
{
    const char *path = keep(format_text("%s/ranks", scratch_folder()));
    FILE *out = fopen(path, "w");
    for (unsigned rank = 0; rank < count; rank++)
        fprintf(out, "app %u 1.0: %u t:\n\t1 wait (/app)\n\n", rank + 1,
                rank == count / 2 ? 10
                : rank == 1       ? 90
                                  : 50);
    fclose(out);
    return path;
}

Test(panes, a_few_threads_are_listed_and_enter_shows_one)
{
    screen_open("%s", ranks(4));
    press("t");
    /* clang-format off */
    assert_screen(
        " app  stacks  4 threads       0 Overview [1 Tree] 2 Callers  3 Callees  4 Flat\n"
        "  t, events -----------------------\n"
        "      vinclusive          exclusive  Call tree\n"
        "      200 100.0%                200  Total\n"
        "      200 100.0% ========            - app\n"
        ">     200 100.0% ========       200  `-- wait\n"
        "\n"
        "\n"
        "\n"
        "\n"
        "\n"
        "- wait by worker: t inclusive --------------------------------------------------\n"
        " thread 1 (app)        50 =============================-\n"
        ">thread 2 (app)        90 =====================================================\n"
        " thread 3 (app)        10 ======\n"
        " thread 4 (app)        50 =============================-\n"
        "\n"
        " max        90  thread 2 (app)\n"
        " mean       50  imbalance 40, 44.4% of the max\n"
        " min        10  thread 3 (app)\n"
        "\n"
        "\n"
        " wait  app\n"
        " Tab next pane  Enter only this one  Esc close  : commands  ? help  q quit\n");
    /* clang-format on */
    press("{ Enter");
    assert_shows(" only ");
    assert_selected(" 10 100.0%");
    press("Backspace");
    assert_selected(" 200 100.0%");
}

Test(panes, a_hundred_thousand_threads_keep_both_extremes_in_sight)
{
    screen_open("%s", ranks(100000));
    press("t");
    /* clang-format off */
    assert_screen(
        " app  stacks  100000 threads  0 Overview [1 Tree] 2 Callers  3 Callees  4 Flat\n"
        "  t, events -----------------------\n"
        "      vinclusive          exclusive  Call tree\n"
        "   5.000M 100.0%             5.000M  Total\n"
        "   5.000M 100.0% ========            - app\n"
        ">  5.000M 100.0% ========    5.000M  `-- wait\n"
        "\n"
        "\n"
        "\n"
        "\n"
        "\n"
        "- wait by worker: t inclusive --------------------------------------------------\n"
        "        90 :\n"
        "           :\n"
        "           :................................. .................................\n"
        "           ##################################:#################################\n"
        "           ##################################:#################################\n"
        "         0 ##################################o#################################\n"
        "           ^ thread 2 (app): 90\n"
        " max        90  thread 2 (app)\n"
        " mean       50  imbalance 40, 44.4% of the max\n"
        " min        10  thread 50001 (app)\n"
        " wait  app\n"
        " Tab next pane  Enter only this one  Esc close  : commands  ? help  q quit\n");
    /* clang-format on */
}

Test(panes, the_flame_graph_carries_the_selection_both_ways)
{
    screen_open_on(
        "vt100", 60, 10,
        scratch_text("flame", "main;step;relax 50\nmain;step;wait 20\nmain;output;write 30\n"));
    type("F/write");
    press("Esc");
    /* clang-format off */
    assert_screen(
        " flame  stacks                                 [1 Tree]\n"
        "- Flame graph of samples. Selected: 50 50.0% ---------------\n"
        "|Total -----------------------------------------------------\n"
        "|main ------------------------------------------------------\n"
        "|step ------------------------------------|output ----------\n"
        ">relax                        |wait ------|write -----------\n"
        "\n"
        "\n"
        " relax\n"
        " Enter zoom  / search  F table  : commands  ? help  q quit\n");
    /* clang-format on */
    press("Right Right Up Enter");
    assert_shows("zoom output");
    press("Backspace");
    type("/relax\n");
    click(50, 5);
    assert_shows("|*relax");
    press("F");
    assert_selected("write");
}

Test(panes, the_flame_graph_marks_change_without_colour)
{
    screen_open_on(
        "vt100", 60, 10,
        keep(format_text("--baseline=%s %s", scratch_text("old", "m;a 10\nm;b 60\nm;c 30\n"),
                         scratch_text("new", "m;a 40\nm;b 30\nm;c 30\n"))));
    press("F");
    assert_shows(">+a ");
    assert_shows("|-b ");
    assert_shows("|c ");
}

static const char *two_events(void)
{
    return scratch_text(
        "events", "a 1 1.0: 80 cycles:\n\t1 slow (/a)\n\na 1 1.0: 20 cycles:\n\t1 fast (/a)\n\n"
                  "a 1 1.0: 8 ops:\n\t1 slow (/a)\n\na 1 1.0: 60 ops:\n\t1 fast (/a)\n\n");
}

Test(panes, a_derived_metric_is_typed_in_place_and_a_mistake_is_pointed_at)
{
    screen_open("--view=flat %s", two_events());
    type("=ipc = $2 / $7\n");
    assert_shows(
        " $1  cycles   $2  ops\n                    v no such metric\n derive: ipc = $2 / $7\n");
    press("Right Right Backspace 1 Enter g");
    assert_shows("ipc");
    assert_selected("fast");
    assert_selected(" 3 ");
}

Test(panes, the_chooser_sorts_by_a_metric_and_hides_others)
{
    screen_open("--view=flat %s", two_events());
    press("m Down Enter g");
    assert_selected("fast");
    press("m Up Space Esc");
    assert_lacks("cycles");
}

Test(panes, a_row_is_copied_with_its_path)
{
    screen_open("%s", scratch_text("one", "main;f 3\n"));
    press("y");
    assert_contains(screen_browser()->message,
                    "main > f: samples, inclusive 3 100.0%, exclusive 3 100.0%");
    assert_contains(
        screen_bytes(),
        "\033]52;c;bWFpbiA+IGY6IHNhbXBsZXMsIGluY2x1c2l2ZSAzIDEwMC4wJSwgZXhjbHVzaXZlIDMgMTAwLjAl\a");
}

Test(panes, the_view_is_written_as_it_stands_and_its_command_prints_the_same)
{
    const char *path = keep(format_text("%s/view.csv", scratch_folder()));
    screen_open("%s/heat-before", example_folder());
    type("xglobal_sum\n=half=$1/2\n");
    press("t Enter c");
    type(keep(format_text("w%s\n", path)));
    const char *command = strstr(screen_browser()->message, "\nproftree ");
    cr_assert_not_null(command, "%s", screen_text());
    assert_contains(file_text(path), "1,procedure,residual,heat,../heat.c,57,,12.2");
    cr_assert_str_eq(shell("%s%s", PROGRAM, command + strlen("\nproftree")).output,
                     file_text(path));
}

Test(panes, no_file_is_written_over_unasked_and_an_input_never)
{
    const char *input = scratch_text("one.txt", "main;f 3\n");
    const char *notes = scratch_text("notes.txt", "mine");
    screen_open("%s", input);
    type(keep(format_text("w%s\n", notes)));
    assert_shows("Write over it?");
    press("n");
    cr_assert_str_eq(file_text(notes), "mine");
    type(keep(format_text("w%s\ny", notes)));
    assert_contains(file_text(notes), "Total");
    type(keep(format_text("w%s\n", input)));
    assert_shows("part of the profile");
    cr_assert_str_eq(file_text(input), "main;f 3\n");
}

Test(panes, a_file_stays_as_it_was_if_its_replacement_cannot_be_written)
{
    const char *notes = scratch_text("out/notes.json", "mine");
    screen_open("%s/heat-before", example_folder());
    type(keep(format_text("w%s\n", notes)));
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    /* The screen is a file too, and must not end the test. */
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, limit.rlim_max});
    press("y");
    setrlimit(RLIMIT_FSIZE, &limit);
    assert_contains(screen_browser()->message, "File too large");
    cr_assert_str_eq(file_text(notes), "mine");
    cr_assert_str_eq(shell("ls -A %s/out", scratch_folder()).output, "notes.json\n");
}

Test(panes, a_view_that_the_format_cannot_fill_says_why)
{
    screen_open("tau/ktau");
    press("2");
    assert_shows("Note:");
    screen_open("stacks/folded");
    press("t");
    assert_shows("no values for single ranks");
}
