/* The table of actions, the list of commands and the help. */
#include "tests/support/screen.h"
#include "ui/actions.h"

TestSuite(actions, .fini = screen_close);

Test(actions, no_key_and_no_name_stands_for_two_actions)
{
    for (enum action action = ACTION_NONE + 1; action < ACTION_COUNT; action++) {
        cr_assert(bindings[action].name && bindings[action].help, "action %d has no name", action);
        for (size_t i = 0; i < MAX_BINDING_KEYS && bindings[action].keys[i]; i++)
            cr_assert_eq(action_of_key(bindings[action].keys[i]), action, "%s",
                         bindings[action].name);
        for (enum action other = ACTION_NONE + 1; other < action; other++)
            cr_assert_str_neq(bindings[action].name, bindings[other].name);
    }
}

/* Only the timeline and the rows could both claim a key, and they once did. */
Test(actions, a_key_of_the_table_does_the_same_whichever_pane_has_the_focus)
{
    static const char *const panes[] = {"s", "t", "T"};
    for (size_t i = 0; i < COUNT_OF(panes); i++) {
        screen_open("%s/heat-traced", example_folder());
        press(panes[i]);
        press("]");
        cr_assert_eq(screen_browser()->shown.first, 1);
        cr_assert_null(screen_browser()->request.study.time.range);
        press("-");
        assert_selected("MPI_Allreduce");
        press("_");
        assert_selected("<program root>");
        press("q");
        cr_assert(screen_browser()->quitting);
    }
}

Test(actions, each_one_is_the_first_command_under_its_name)
{
    screen_open("%s/heat-traced", example_folder());
    for (enum action action = ACTION_NONE + 1; action < ACTION_COUNT; action++) {
        if (strlen(bindings[action].name) < 4 && action_why_not(screen_browser(), action))
            continue;
        type(keep(format_text(":%s", bindings[action].name)));
        assert_shows(keep(format_text("\n> %-17s ", bindings[action].name)));
        press("Esc");
    }
}

Test(actions, the_list_narrows_and_leaves_out_what_the_profile_cannot_do)
{
    screen_open("stacks/folded");
    type(":ti");
    assert_lacks("  timeline  ");
    type("meline\n");
    assert_shows("has no timestamps");
    type(":by \n");
    assert_shows("[4 Flat]");
    type(":by ");
    press("Down Down Enter");
    assert_shows("File");
    screen_open("%s/heat-traced", example_folder());
    type(":when\n");
    assert_shows("Timeline by procedure");
}

Test(actions, the_help_starts_with_the_present_pane_and_can_be_searched)
{
    screen_open_overview("%s/heat-before", example_folder());
    press("?");
    assert_shows("\n The findings\n");
    assert_shows("find any action by its name");
    press("Esc s ?");
    assert_shows("\n The source\n");
    type("/clipboard\n");
    assert_shows("copy the selected row");
    assert_lacks("The source");
    press("Esc");
    resize_to(200, 150);
    for (enum action action = ACTION_NONE + 1; action < ACTION_COUNT; action++)
        assert_shows(bindings[action].help);
}
