/* The screen and the command line show the same, whatever the order of keys. */
#include "tests/support/dice.h"
#include "tests/support/fixtures.h"
#include "tests/support/screen.h"
#include "tests/support/shell.h"
#include "ui/command.h"
#include "view/walk.h"

TestSuite(commands, .fini = screen_close);

/* The command prints closed rows too, so those on the screen are looked for in their order. */
static void assert_command_prints_the_screen(const char *keys)
{
    struct view *view = current_tab(screen_browser())->view;
    const char *command = command_for_view(screen_browser(), REPORT_TEXT, 0);
    const struct answer *answer = ask("%s --report=json", command + strlen("proftree "));
    const id_list *listed = &view->study->listed;
    cr_assert_eq(answer->metrics.count, listed->count, "%s: %s", keys, command);
    size_t at = 0;
    for (struct row *row = walk_first(view); row; row = walk_next(view, row), at++) {
        while (at < answer->rows.count && answer->rows.items[at].depth > row_depth(view, row))
            at++;
        cr_assert_lt(at, answer->rows.count, "%s: %s", keys, command);
        cr_assert_str_eq(answer->rows.items[at].name, row_facts(view, row).name, "%s: %s\n%s", keys,
                         command, screen_text());
        for (size_t i = 0; i < listed->count; i++)
            assert_near(answer->rows.items[at].values[column_index(i, INCLUSIVE)],
                        row->values[column_index(listed->items[i], INCLUSIVE)]);
    }
}

static void press_at_random(const char *arguments, uint64_t seed)
{
    static const char *const steps[] = {"j",
                                        "j",
                                        "k",
                                        "l",
                                        "h",
                                        "H",
                                        "*",
                                        "1",
                                        "2",
                                        "3",
                                        "4",
                                        "c",
                                        "C",
                                        "b",
                                        "z",
                                        "z",
                                        "Backspace",
                                        ">",
                                        "<",
                                        "r",
                                        "I",
                                        "t Enter",
                                        "m j Enter",
                                        "x Up Enter",
                                        "o",
                                        "p",
                                        "X Up Enter",
                                        "& e Enter",
                                        "= $ 1 + 1 Enter Esc"};
    screen_open("%s", arguments);
    const char *keys = arguments;
    for (int i = 0; i < 40; i++) {
        const char *step = steps[roll(&seed, COUNT_OF(steps))];
        keys = keep(format_text("%s %s", keys, step));
        press(step);
        while (screen_browser()->prompt || screen_browser()->overlay)
            press("Esc");
        assert_command_prints_the_screen(keys);
    }
}

Test(commands, y_prints_the_rows_on_the_screen_after_random_keys)
{
    uint64_t seed = 0;
    const path_list *cases = fixture_cases();
    array_each (each, cases)
        press_at_random(*each, seed++);
    const char *folder = example_folder();
    for (int i = 0; i < 10; i++)
        press_at_random(
            keep(format_text("%s/heat-after --baseline=%s/heat-before", folder, folder)), seed++);
}

Test(commands, y_remembers_which_metric_was_spread)
{
    screen_open("callgrind/threads");
    type("I=twice=2*$1\n");
    assert_contains(command_for_view(screen_browser(), REPORT_TEXT, 0), "--imbalance=Ir");
    assert_command_prints_the_screen("I =");
}

Test(commands, y_reaches_the_bottom_of_a_deep_recursion)
{
    const char *stack = "main";
    for (int i = 0; i < 2000; i++)
        stack = keep(format_text("%s;%s", stack, i % 2 ? "even" : "odd"));
    screen_open("%s", scratch_text("deep", keep(format_text("%s 5\n", stack))));
    press("Enter G k z");
    cr_assert_eq(current_tab(screen_browser())->view->top->level, 2000);
    assert_command_prints_the_screen("G k z");
}

Test(commands, imbalance_without_metrics_is_explained)
{
    screen_open("--imbalance hpctoolkit-db/empty");
    press("I I");
    assert_shows("no values for single ranks");
}

Test(commands, a_call_site_does_not_depend_on_the_keys_before)
{
    screen_open("gmon/lines");
    press("S");
    const char *direct = screen_text();
    screen_open("gmon/lines");
    press("4 l 1 S");
    cr_assert_eq(strstr(direct, "knows no call site") != NULL,
                 strstr(screen_text(), "knows no call site") != NULL);
}

Test(commands, a_comparison_names_both_paths_and_keeps_its_columns_apart)
{
    set_working_folder(scratch_folder());
    scratch_text("monday", "main;f 10\n");
    scratch_text("tuesday", "main;f 61\n");
    screen_open("--baseline=monday tuesday");
    assert_shows("this run tuesday  baseline monday");
    assert_shows("+51  +510%");
    type("wout.folded\n");
    cr_assert_str_eq(file_text("out.folded"), "main;f 10 61\n");
}

Test(commands, w_folds_no_ratio)
{
    set_working_folder(scratch_folder());
    screen_open("%s", scratch_text("run", "main;f 10\n"));
    type("=odd=1/$1\nwout.folded\n");
    assert_shows("odd is not an additive metric");
    cr_assert_null(fopen("out.folded", "r"));
}
