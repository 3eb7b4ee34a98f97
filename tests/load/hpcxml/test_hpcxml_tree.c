#include "load/load.h"
#include "tests/support/ask.h"

#include <string.h>

#define TIME "CPUTIME (usec):Sum"
#define MAIN "<program root> > main"
#define INNER_LOOP MAIN " > loop at grid.h:5 > loop at grid.h:7"

static void assert_row(const struct answer *answer, const char *path, const char *kind)
{
    const struct answer_row *row = row_at(answer, path);
    cr_assert_not_null(row, "no row %s", path);
    cr_assert_str_eq(row->kind, kind, "%s is a %s", path, row->kind);
}

Test(hpctoolkit_xml_tree, stored_values_are_read_and_not_rebuilt)
{
    const struct answer *tree = ask("hpctoolkit-xml/summed");
    cr_assert_str_eq(tree->format, "hpctoolkit-xml");
    cr_assert_eq(tree->metrics.count, 1);
    cr_assert_str_eq(tree->metrics.items[0].unit, "usec");
    cr_assert_str_empty(tree->warnings);
    assert_near(total(tree, TIME), 105);
    assert_near(inclusive(tree, MAIN, TIME), 100); /* its children hold 95 */
    assert_near(exclusive(tree, MAIN, TIME), 9);
    assert_near(exclusive(tree, INNER_LOOP, TIME), 0);
}

Test(hpctoolkit_xml_tree, a_call_site_makes_no_row_unless_it_is_empty)
{
    const struct answer *tree = ask("hpctoolkit-xml/summed");
    assert_near(inclusive(tree, INNER_LOOP " > step(Grid&)", TIME), 50);
    assert_near(inclusive(tree, INNER_LOOP " > <gpu copy>", TIME), 10);
    assert_row(tree, MAIN " > call at main.cc:11", "call");
    assert_near(inclusive(tree, MAIN " > call at main.cc:11", TIME), 6);
    cr_assert_eq(tree->rows.count, 20);
}

static void assert_called_from(const struct profile *profile, const char *name, unsigned line)
{
    array_each (scope, &profile->tree) {
        if (strcmp(profile_text(profile, scope->name), name) == 0) {
            cr_assert_str_eq(profile_text(profile, scope->place.file), "./src/main.cc");
            cr_assert_eq(scope->place.line, line);
            return;
        }
    }
    cr_assert_fail("no scope %s", name);
}

Test(hpctoolkit_xml_tree, a_frame_keeps_its_call_site_in_the_callers_file)
{
    struct error error = {0};
    const char *path = FIXTURES "/hpctoolkit-xml/summed";
    struct profile *profile = load_profile(&path, 1, &(struct load_options){0}, &error);
    cr_assert_not_null(profile, "%s", error.text);
    cr_assert_str_eq(profile->title, "waves");
    assert_called_from(profile, "step(Grid&)", 8);
    assert_called_from(profile, "relax", 22);
    profile_free(profile);
}

Test(hpctoolkit_xml_tree, only_top_level_placeholders_are_entries)
{
    const struct answer *tree = ask("hpctoolkit-xml/summed");
    assert_row(tree, "<program root>", "entry");
    assert_row(tree, "Partial Call Paths", "entry");
    assert_row(tree, INNER_LOOP " > <gpu copy>", "procedure");
}

Test(hpctoolkit_xml_tree, an_inlined_call_is_a_procedure_and_a_region_is_not)
{
    const struct answer *tree = ask("hpctoolkit-xml/summed");
    assert_row(tree, INNER_LOOP " > step(Grid&) > relax", "inlined");
    assert_row(tree, MAIN " > inlined from grid.h:40", "inlined");
    assert_row(tree, "Partial Call Paths > by name", "procedure");

    const struct answer *callers = ask("--view=callers hpctoolkit-xml/summed");
    assert_near(inclusive(callers, "relax > step(Grid&)", TIME), 40);
    cr_assert_null(row_at(callers, "inlined from grid.h:40"));
}

Test(hpctoolkit_xml_tree, a_statement_is_in_its_frames_file_and_never_a_loops)
{
    const struct answer *lines = ask("--view=flat --group-by=line hpctoolkit-xml/summed");
    assert_near(exclusive(lines, "main.cc:6", TIME), 4);
    assert_near(exclusive(lines, "main.cc:21", TIME), 22);
    assert_near(exclusive(lines, "grid.h:31", TIME), 40);
    assert_near(exclusive(lines, "grid.h:41", TIME), 3);
}

Test(hpctoolkit_xml_tree, procedures_are_told_by_name_and_place_rather_than_id)
{
    const struct answer *flat = ask("--view=flat --focus=^step hpctoolkit-xml/summed");
    cr_assert_eq(flat->rows.count, 1);
    cr_assert_str_eq(flat->rows.items[0].module, "/bin/waves");
    cr_assert_str_eq(flat->rows.items[0].file, "./src/main.cc");
    cr_assert_eq(flat->rows.items[0].line, 20);
    assert_near(inclusive(flat, "step(Grid&)", TIME), 70); /* the recursive 8 count once */
    assert_near(exclusive(flat, "step(Grid&)", TIME), 22);
}

Test(hpctoolkit_xml_tree, names_may_be_mangled_or_stand_in_place_of_ids)
{
    const struct answer_row *row =
        row_at(ask("--view=flat hpctoolkit-xml/summed"), "load() [libio.so]");
    cr_assert_not_null(row);
    cr_assert_str_eq(row->module, "libio.so");
    cr_assert_str_eq(row->file, "io.cc");
}

#define RAW "TIME (us).[0,0]"
#define OUTER "main > loop at a.c:3"

Test(hpctoolkit_xml_raw, the_period_applies_unless_events_are_counted)
{
    const struct answer *tree = ask("hpctoolkit-xml/raw");
    assert_near(total(tree, RAW), 2550);
    assert_near(total(tree, "CYCLES (I)"), 20);
    cr_assert_str_eq(tree->metrics.items[0].unit, "us");
}

Test(hpctoolkit_xml_raw, both_sides_come_from_the_statements)
{
    const struct answer *tree = ask("hpctoolkit-xml/raw");
    assert_near(exclusive(tree, "main", RAW), 10 + 20 + 40 + 80 + 160);
    assert_near(inclusive(tree, OUTER, RAW), 2540);
    assert_near(exclusive(tree, OUTER, RAW), 20 + 80 + 160);
    assert_near(exclusive(tree, OUTER " > loop at a.c:5", RAW), 40);
    assert_near(exclusive(tree, OUTER " > early", RAW), 80 + 160);
    assert_near(exclusive(tree, OUTER " > tiny", RAW), 1280);
    assert_near(inclusive(tree, OUTER " > work", RAW), 960);
}

Test(hpctoolkit_xml_raw, a_value_on_a_frame_is_a_statement_in_it)
{
    assert_near(exclusive(ask("--view=flat hpctoolkit-xml/raw"), "work", RAW), 960);
    const struct answer *lines = ask("--view=flat --group-by=line hpctoolkit-xml/raw");
    assert_near(exclusive(lines, "a.c:20", RAW), 320);
    assert_near(exclusive(lines, "a.c:21", RAW), 640);
}

Test(hpctoolkit_xml_raw, a_formula_reads_the_side_that_it_gives)
{
    const struct answer *tree = ask("hpctoolkit-xml/raw");
    assert_near(inclusive(tree, "main", "per cycle"), 2550.0 / 20);
    assert_near(exclusive(tree, "main", "per cycle"), 310.0 / 20);
    assert_near(exclusive(tree, OUTER, "per cycle"), NAN);
}

Test(hpctoolkit_xml_flat, the_tree_is_the_files_nesting)
{
    const struct answer *tree = ask("hpctoolkit-xml/flat");
    assert_near(total(tree, "CYCLES"), 100);
    assert_row(tree, "/bin/app", "module");
    assert_row(tree, "/bin/app > ./src/app.c", "file");
    assert_row(tree, "/bin/app > ./src/app.c > main", "procedure");
    assert_row(tree, "/bin/app > ./src/app.c > main > call to puts", "call");
    assert_row(tree, "/bin/app > ./src/app.c > main > loop at app.c:11 > square", "inlined");
}

Test(hpctoolkit_xml_flat, a_call_adds_to_no_row)
{
    const struct answer *flat = ask("--view=flat hpctoolkit-xml/flat");
    cr_assert_eq(flat->rows.count, 2);
    assert_near(inclusive(flat, "puts", "CYCLES"), 30);
    assert_near(exclusive(flat, "main", "CYCLES"), 70);
    cr_assert_str_eq(row_at(flat, "puts")->module, "/lib/libc.so");

    const struct answer *lines = ask("--view=flat --group-by=line hpctoolkit-xml/flat");
    assert_near(exclusive(lines, "app.c:12", "CYCLES"), 50);
    assert_near(exclusive(lines, "math.h:3", "CYCLES"), 20);
    cr_assert_null(row_at(lines, "app.c:1"));
}

Test(hpctoolkit_xml_flat, a_column_without_a_side_is_both)
{
    const struct answer *flat = ask("--view=flat hpctoolkit-xml/flat");
    assert_near(total(flat, "MISSES"), 9);
    assert_near(inclusive(flat, "main", "MISSES"), 9);
    assert_near(exclusive(flat, "main", "MISSES"), 9);
}

Test(hpctoolkit_xml_tree, a_frame_whose_lines_have_no_cost_is_its_own_row_by_line)
{
    const char *path = scratch_text(
        "experiment.xml",
        "<HPCToolkitExperiment version='2.0'><SecCallPathProfile><SecHeader><MetricTable>"
        "<Metric i='0' n='t (I)' v='final' t='inclusive' partner='1'/><Metric i='1' n='t (E)' "
        "v='final' t='exclusive' partner='0'/>"
        "</MetricTable></SecHeader><SecCallPathProfileData><M n='0' v='7'/>"
        "<PF n='f' f='f.c'><M n='0' v='7'/><M n='1' v='7'/><S l='3'/></PF>"
        "</SecCallPathProfileData></SecCallPathProfile></HPCToolkitExperiment>");
    assert_near(exclusive(ask("--group-by=line %s", path), "f", "t"), 7);
}
