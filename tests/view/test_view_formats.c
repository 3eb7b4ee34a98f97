/* What must hold for every fixture of every format. */
#include "base/scan.h"
#include "tests/support/fixtures.h"
#include "view/request.h"

static bool near(double a, double b, double scale)
{
    return fabs(a - b) <= 1e-5 * fabs(scale) + 1e-12;
}

/* The metric that the profile opens on, as the one that --imbalance spreads. */
static const char *first_metric(const char *arguments)
{
    const struct answer *answer = ask("--depth=0 --imbalance %s", arguments);
    array_each (metric, &answer->metrics)
        if (ends_with(metric->name, " imbalance"))
            return keep(format_text("%.*s", (int)(strlen(metric->name) - strlen(" imbalance")),
                                    metric->name));
    return NULL;
}

static size_t position_of(const struct answer *answer, const char *metric)
{
    size_t at = 0;
    while (strcmp(answer->metrics.items[at].name, metric) != 0)
        at++;
    return at;
}

static double sum_of_flat(const struct answer *answer, const char *metric)
{
    size_t at = position_of(answer, metric);
    double sum = 0;
    array_each (row, &answer->rows)
        sum += row->values[column_index(at, EXCLUSIVE)];
    return sum;
}

Test(every_format, a_profile_against_itself_changes_nothing)
{
    const path_list *cases = fixture_cases();
    array_each (each, cases) {
        for (enum view_kind kind = 0; kind < VIEW_KIND_COUNT; kind++) {
            const char *view = view_kind_names[kind];
            const struct answer *alone = ask("--view=%s --depth=9 %s", view, *each);
            const struct answer *both =
                ask("--view=%s --depth=9 --baseline=%s %s", view, fixture_folder(*each), *each);
            cr_assert_eq(both->rows.count, alone->rows.count, "%s %s", *each, view);
            array_each (row, &both->rows)
                for (size_t at = 0; at < both->metrics.count; at++)
                    for (enum side side = 0;
                         side < SIDE_COUNT && ends_with(both->metrics.items[at].name, " change");
                         side++)
                        cr_assert(!(fabs(row->values[column_index(at, side)]) > 0), "%s %s: %s",
                                  *each, view, row->path);
        }
    }
}

Test(every_format, hiding_any_procedure_keeps_the_total_and_the_sum_of_own_costs)
{
    const path_list *cases = fixture_cases();
    array_each (each, cases) {
        const char *metric = first_metric(*each);
        const struct answer *whole = ask("--view=flat %s", *each);
        if (!metric || isnan(sum_of_flat(whole, metric)))
            continue;
        double unhidden[GROUPING_COUNT];
        for (enum grouping grouping = BY_LINE; grouping < GROUPING_COUNT; grouping++)
            unhidden[grouping] =
                sum_of_flat(ask("--group-by=%s %s", grouping_names[grouping], *each), metric);
        array_each (row, &whole->rows) {
            if (strchr(row->name, '\'') || strcmp(row->kind, "cycle") == 0)
                continue;
            const char *hiding = keep(format_text("'--hide=^\\Q%s\\E$' %s", row->name, *each));
            const struct answer *flat = ask("--view=flat %s", hiding);
            double all = total(whole, metric);
            cr_assert(near(total(flat, metric), all, all), "%s", hiding);
            cr_assert(near(sum_of_flat(flat, metric), sum_of_flat(whole, metric), all), "%s",
                      hiding);
            for (enum grouping grouping = BY_LINE; grouping < GROUPING_COUNT; grouping++) {
                double before = unhidden[grouping];
                double after =
                    sum_of_flat(ask("--group-by=%s %s", grouping_names[grouping], hiding), metric);
                cr_assert(near(after, before, all) || near(after, sum_of_flat(whole, metric), all),
                          "%s by %s", hiding, grouping_names[grouping]);
            }
            cr_assert_null(row_at(flat, row->name), "%s", hiding);
            cr_assert(ask("%s", hiding)->rows.count > 0 || all == 0, "%s", hiding);
        }
    }
}

Test(every_format, threads_add_up_to_the_whole_and_to_the_imbalance_columns)
{
    const path_list *cases = fixture_cases();
    array_each (each, cases) {
        const char *metric = first_metric(*each);
        const struct answer *whole = ask("--view=flat --imbalance --per=thread %s", *each);
        if (!metric || whole->threads < 2)
            continue;
        const struct answer **threads = keep(allocate(whole->threads, sizeof *threads));
        for (unsigned thread = 0; thread < whole->threads; thread++)
            threads[thread] = ask("--view=flat --thread=%u %s", thread, *each);
        array_each (row, &whole->rows) {
            double sum = 0;
            double most = 0;
            for (unsigned thread = 0; thread < whole->threads; thread++) {
                double own = row_at(threads[thread], row->path)
                                 ? exclusive(threads[thread], row->path, metric)
                                 : 0;
                sum += own;
                most = fmax(most, own);
            }
            /* A thread may have only a trace. */
            if (isnan(total(threads[whole->threads - 1], metric)) &&
                (isnan(sum) || isnan(total(threads[0], metric))))
                continue;
            cr_assert(near(sum, exclusive(whole, row->path, metric), total(whole, metric)),
                      "%s: %s", *each, row->path);
            double highest = exclusive(whole, row->path, keep(format_text("%s max", metric)));
            /* Procedures of one name are added here, and their maxima may lie in different threads.
             */
            bool is_unique = exclusive(whole, row->path, metric) ==
                             row->values[column_index(position_of(whole, metric), EXCLUSIVE)];
            cr_assert(!is_unique || near(most, highest, most), "%s: %s", *each, row->path);
        }
    }
}

Test(every_format, folded_output_holds_the_total)
{
    const path_list *cases = fixture_cases();
    array_each (each, cases) {
        const char *metric = first_metric(*each);
        const struct answer *flat = ask("--view=flat %s", *each);
        if (!metric || !near(sum_of_flat(flat, metric), total(flat, metric), total(flat, metric)) ||
            total(flat, metric) <= 0)
            continue;
        const struct answer *again =
            ask("%s", scratch_text("folded", printed("--report=folded %s", *each)));
        cr_assert(near(total(again, "samples"), total(flat, metric), total(flat, metric)),
                  "%s: %g for %g", *each, total(again, "samples"), total(flat, metric));
    }
}

Test(every_format, the_same_sum_on_twice_the_workers_scales_ideally)
{
    const path_list *cases = fixture_cases();
    array_each (each, cases) {
        const char *metric = first_metric(*each);
        if (!metric)
            continue;
        const char *runs =
            keep(format_text("--series=strong --sizes=1,2 %s %s", fixture_folder(*each), *each));
        const struct answer *answer = ask("--view=flat %s", runs);
        const char *loss = keep(format_text("%s loss", metric));
        array_each (row, &answer->rows)
            cr_assert(!(fabs(exclusive(answer, row->path, loss)) > 0), "%s: %s", *each, row->path);
        assert_near(total(answer, keep(format_text("%s #1", metric))),
                    2 * total(answer, keep(format_text("%s #2", metric))));
        /* On the wall clock, the second run is no faster. */
        const char *summary = printed("--view=summary --report=json %s", runs);
        cr_assert(!strstr(summary, "\"scaling\"") || !strstr(summary, "\"elapsed\": null"), "%s",
                  *each);
    }
}
