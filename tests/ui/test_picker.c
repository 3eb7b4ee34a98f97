/* Choosing among the profiles of a folder. */
#include "base/path.h"
#include "tests/support/screen.h"
#include "tests/support/shell.h"
#include "ui/picker.h"

TestSuite(picker, .fini = screen_close);

static const char *two_runs(void)
{
    scratch_text("runs/monday/a.folded", "main;f 3\n");
    scratch_text("runs/tuesday.stacks", "main;f 4\n");
    scratch_text("runs/notes", "Dear reader,\n");
    scratch_text("runs/src/main.c", "int main(void) {}\n");
    scratch_text("runs/app", "\177ELF");
    cr_assert_eq(shell("touch -d yesterday %s/runs/monday/*", scratch_folder()).status, 0);
    return keep(path_join(scratch_folder(), "runs"));
}

static struct picker after(const catalog *entries, const char *keys)
{
    struct picker picker = picker_start("runs", entries);
    for (picker_draw(&picker); *keys; keys++) {
        picker_handle(&picker, (struct event){EVENT_KEY, .key = *keys});
        picker_draw(&picker);
    }
    return picker;
}

Test(picker, it_lists_only_profiles_and_marks_two_to_compare)
{
    screen_open("stacks/folded");
    catalog entries = catalog_list(two_runs(), &(struct load_options){0});
    cr_assert_eq(entries.count, 2);
    struct picker picker = after(&entries, "\n");
    assert_selected("tuesday.stacks");
    cr_assert(picker.is_done && picker.run == 1 && picker.baseline == -1);
    after(&entries, "k j ");
    assert_shows("baseline monday/");
    assert_shows("this run tuesday.stacks");
    picker = after(&entries, " k\n");
    cr_assert(picker.is_done && picker.run == 0 && picker.baseline == 1);
    picker = after(&entries, " q");
    cr_assert(picker.is_done && picker.run == -1);
    catalog_free(&entries);
}

Test(picker, a_report_names_one_of_them)
{
    struct outcome outcome = shell("%s --report %s 2>&1", PROGRAM, two_runs());
    cr_assert_eq(outcome.status, 1);
    assert_contains(outcome.output, "but holds 2 profiles; name one, such as");
}
