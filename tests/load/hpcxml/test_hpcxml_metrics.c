#include "load/load.h"
#include "tests/support/ask.h"

static const char *experiment(const char *metrics, const char *values)
{
    char *text = format_text(
        "<HPCToolkitExperiment version='2.2'><SecCallPathProfile><SecHeader>"
        "<MetricTable>%s</MetricTable></SecHeader><SecCallPathProfileData>%s<PF n='main'>%s</PF>"
        "</SecCallPathProfileData></SecCallPathProfile></HPCToolkitExperiment>",
        metrics, values, values);
    const char *path = scratch_text("experiment.xml", text);
    free(text);
    return path;
}

Test(hpctoolkit_xml_metrics, statistics_of_one_context_are_finished_by_their_formulas)
{
    const struct answer *tree = ask("hpctoolkit-xml/statistics");
    cr_assert_eq(tree->metrics.count, 6);
    assert_near(total(tree, "T (s):Mean"), 12);
    assert_near(inclusive(tree, "main", "T (s):StdDev"), 4);
    assert_near(inclusive(tree, "main", "T (s):CfVar"), 4.0 / 12);
    assert_near(inclusive(tree, "main", "T (s):Min"), 8);
    assert_near(inclusive(tree, "main", "T (s):Max"), 16);
    assert_near(exclusive(tree, "main", "T (s):Max"), NAN);
}

Test(hpctoolkit_xml_metrics, no_minimum_and_a_negative_variance_are_zero)
{
    const struct answer *tree = ask("hpctoolkit-xml/statistics");
    cr_assert(exclusive(tree, "main", "T (s):Min") == 0);
    cr_assert(inclusive(tree, "main > even", "T (s):StdDev") == 0);
}

Test(hpctoolkit_xml_metrics, of_merged_contexts_only_the_sum_and_the_mean_are_known)
{
    const struct answer *flat = ask("--view=flat hpctoolkit-xml/statistics");
    assert_near(inclusive(flat, "leaf", "T (s):Sum"), 14);
    assert_near(inclusive(flat, "leaf", "T (s):Mean"), 7);
    assert_near(exclusive(flat, "leaf", "T (s):Mean"), 7);
    assert_near(inclusive(flat, "leaf", "T (s):StdDev"), NAN);
    assert_near(inclusive(flat, "leaf", "T (s):CfVar"), NAN);
    assert_near(inclusive(flat, "leaf", "T (s):Min"), NAN);
    assert_near(inclusive(flat, "leaf", "T (s):Max"), NAN);
}

Test(hpctoolkit_xml_metrics, a_ratio_is_taken_of_merged_operands)
{
    const struct answer *flat = ask("--view=flat hpctoolkit-xml/ratios");
    cr_assert_eq(flat->metrics.count, 4);
    assert_near(inclusive(flat, "kernel", "MEM (B):Sum"), 900.0 / 5);
    assert_near(exclusive(flat, "kernel", "MEM (B):Sum"), 700.0 / 5);
    assert_near(exclusive(flat, "main", "MEM (B):Sum"), NAN);
    assert_near(inclusive(flat, "kernel", "share"), 100);
}

Test(hpctoolkit_xml_metrics, it_opens_on_a_shown_metric_that_adds_up_and_has_a_cost)
{
    struct error error = {0};
    const char *path = FIXTURES "/hpctoolkit-xml/ratios";
    struct profile *profile = load_profile(&path, 1, &(struct load_options){0}, &error);
    cr_assert_not_null(profile, "%s", error.text);
    const struct metric *metrics = profile->metrics.items;
    cr_assert_str_eq(metrics[profile->default_metric].name, "COUNT:Sum");
    cr_assert(metrics[0].internal);
    cr_assert(metrics[1].hidden[INCLUSIVE] && !metrics[1].hidden[EXCLUSIVE]);
    cr_assert(!metrics[4].hidden[INCLUSIVE] && metrics[4].lacks_side[EXCLUSIVE]);
    profile_free(profile);
}

Test(hpctoolkit_xml_metrics, partners_pair_columns_of_one_name)
{
    const struct answer *tree =
        ask("%s", experiment("<Metric i='0' n='T (I)' v='final' partner='2'/>"
                             "<Metric i='1' n='T (I)' v='final' partner='3'/>"
                             "<Metric i='2' n='T (E)' v='final' partner='0'/>"
                             "<Metric i='3' n='T (E)' v='final' partner='1'/>",
                             "<M n='0' v='10'/><M n='1' v='20'/><M n='2' v='1'/><M n='3' v='2'/>"));
    cr_assert_eq(tree->metrics.count, 2);
    const double *values = row_at(tree, "main")->values;
    assert_near(values[1], 10);
    assert_near(values[2], 1);
    assert_near(values[3], 20);
    assert_near(values[4], 2);
}

Test(hpctoolkit_xml_metrics, a_bad_formula_costs_its_column_and_a_warning)
{
    const struct answer *tree = ask(
        "%s", experiment("<Metric i='0' n='ahead' v='formula'><MetricFormula frm='2*$4'/></Metric>"
                         "<Metric i='1' n='bad' v='derived'><MetricFormula frm='$4 +'/></Metric>"
                         "<Metric i='2' n='hen' v='derived'><MetricFormula frm='$3'/></Metric>"
                         "<Metric i='3' n='egg' v='derived'><MetricFormula frm='$2'/></Metric>"
                         "<Metric i='4' n='T' v='final'/>",
                         "<M n='4' v='3'/>"));
    assert_near(inclusive(tree, "main", "ahead"), 6);
    assert_near(inclusive(tree, "main", "bad"), NAN);
    assert_near(inclusive(tree, "main", "hen"), NAN);
    assert_contains(tree->warnings, "the formula \"$4 +\" of bad cannot be read");
    assert_contains(tree->warnings, "is circular");
}

Test(hpctoolkit_xml_metrics, a_stored_value_written_twice_counts_once)
{
    const char *path =
        experiment("<Metric i='0' n='T (I)' v='final'/>",
                   "<M n='0' v='3'/><PF n='f'><M n='0' v='1'/></PF><M n='0' v='3'/>");
    const struct answer *flat = ask("--view=flat %s", path);
    assert_near(total(flat, "T"), 3);
    assert_near(inclusive(flat, "main", "T"), 3);
}

Test(hpctoolkit_xml_metrics, a_file_without_metrics_or_values_opens)
{
    const struct answer *tree = ask("%s", experiment("", ""));
    cr_assert_eq(tree->metrics.count, 0);
    cr_assert_not_null(row_at(tree, "main"));
    assert_contains(tree->caveats, "no metrics");

    tree = ask("%s", experiment("<Metric i='0' n='T'/>", ""));
    assert_near(total(tree, "T"), 0);
    assert_contains(tree->caveats, "holds no value");
}

Test(hpctoolkit_xml_metrics, what_cannot_be_a_cost_is_refused)
{
    static const char raw[] = "<Metric i='0' n='T'/>";
    static const char *const cases[][3] = {
        {raw, "<M n='0' v='nan'/>", ":1: v=\"nan\" in <M> is not a finite number"},
        {raw, "<M n='0' v='1e999'/>", "is not a finite number"},
        {raw, "<M n='0' v='1,5'/>", "is not a finite number"},
        {raw, "<M n='0'/>", "<M> has no attribute v"},
        {raw, "<M n='7' v='1'/>", "n=\"7\" in <M> is not in the metric table"},
        {raw, "<M n='0' v='1e308'/>", "more than a number can hold"},
        {raw, "<S l='x'/>", "is not a line number"},
        {raw, "<S i='x'/>", "is not a whole number"},
        {"<Metric i='0' n='T'/><Metric i='0' n='U'/>", "", "is not unique"},
        {"<Metric i='0' n='T' v='novel'/>", "", "is not a known kind of metric"},
        {"<Metric i='0' n='T'><Info><NV n='period' v='?'/></Info></Metric>", "", "is not a number"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(refusal("%s", experiment(cases[i][0], cases[i][1])), cases[i][2]);
}

Test(hpctoolkit_xml_metrics, a_coefficient_of_variation_has_no_unit)
{
    const char *text = printed("--report=json hpctoolkit-xml/statistics");
    assert_contains(text, "\"T (s):StdDev\", \"unit\": \"s\"");
    assert_contains(text, "\"T (s):CfVar\", \"unit\": null");
}
