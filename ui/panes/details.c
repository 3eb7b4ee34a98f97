#include "ui/panes/details.h"

#include "base/array.h"
#include "model/values.h"
#include "present/number.h"
#include "report/report.h"
#include "study/compare/series.h"
#include "study/compare/significance.h"
#include "study/shapes/shape.h"
#include "study/study.h"
#include "ui/browser.h"
#include "ui/panes/page.h"
#include "ui/tabs.h"
#include "view/view.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MAX_PATH_STEPS = 200 };

static void add_location(struct page *page, const char *label, const char *file, uint32_t line)
{
    /* "%.0u" prints nothing for a line of 0. */
    page_add(page, label, "%s%s%.0u", file, line ? ":" : "", line);
}

static void add_value(struct page *page, const struct view *view, const struct row *row,
                      uint32_t column)
{
    double value = row->values[column];
    const char *unit =
        column == CALLS_COLUMN ? NULL : view->study->metrics.items[column_metric(column)].unit;
    struct number percent = percent_of_cell(view, row, column);
    page_add(page,
             column == CALLS_COLUMN             ? "calls"
             : column_side(column) == INCLUSIVE ? "  inclusive"
                                                : "  exclusive",
             "%s%s%s%s%s%s", isnan(value) ? "unknown" : number_exact(value).text,
             unit && !isnan(value) ? " " : "", unit && !isnan(value) ? unit : "",
             *percent.text ? ", " : "", percent.text,
             row_is_estimated(view, row, column) ? ", estimated" : "");
    double noise = study_is_change(view->study, column)
                       ? change_of_row(view->study, row->values, column).noise
                       : 0;
    if (noise > 0)
        page_add(page, "    " NOISE_WORD, "up to %s either way", number_short(noise, unit).text);
}

static void add_values(struct page *page, const struct view *view, const struct row *row)
{
    if (!isnan(row->values[CALLS_COLUMN]))
        add_value(page, view, row, CALLS_COLUMN);
    array_each (id, &view->study->listed) {
        const struct metric *metric = &view->study->metrics.items[*id];
        const double *sides = &row->values[column_index(*id, INCLUSIVE)];
        bool has_value = fabs(sides[INCLUSIVE]) > 0 || fabs(sides[EXCLUSIVE]) > 0;
        if (!has_value && *id != view->order.metric)
            continue;
        page_add(page, "metric", "%s", metric->name);
        for (enum side side = 0; side < SIDE_COUNT; side++)
            if (!metric->lacks_side[side])
                add_value(page, view, row, column_index(*id, side));
    }
}

static void add_call_sites(struct page *page, struct view *view, const struct row *row)
{
    struct row holder;
    struct rows sites = row_split_by_site(view, row, &holder);
    uint32_t column = study_cost_column(view->study, view->order.metric);
    if (sites.count && column != NO_ID)
        page_heading(page, "Call sites");
    for (uint32_t i = 0; column != NO_ID && i < sites.count; i++) {
        struct row_facts facts = row_facts(view, sites.at[i]);
        struct number cost = number_of_cell(view, sites.at[i], column);
        add_location(page, *cost.text ? cost.text : "0",
                     *facts.site_file ? facts.site_file : "an unknown place", facts.site_line);
    }
    row_free_children(&holder);
}

static void add_row(struct page *page, struct view *view, const struct row *row)
{
    struct row_facts facts = row_facts(view, row);
    page_heading(page, "Row");
    page_add(page, report_kind_name(facts.kind), "%s", facts.name);
    page_add(page, "in", "%s", facts.procedure);
    add_location(page, "source", facts.file, facts.line);
    add_location(page, "called at", facts.site_file, facts.site_line);
    page_add(page, "module", "%s", facts.module);
    if (facts.address)
        page_add(page, "address", "0x%" PRIx64, facts.address);
    add_values(page, view, row);
    add_call_sites(page, view, row);
    if (row->level > 1)
        page_heading(page, "Path, from here up");
    for (int step = 0; (row = row->parent)->level && step < MAX_PATH_STEPS; step++)
        page_add(page, "", "%s", row_facts(view, row).name);
}

static void add_remarks(struct page *page, const struct profile *profile, const char *heading)
{
    if (profile->warnings.count || profile->caveats.count || profile->why_no_calls)
        page_heading(page, heading);
    array_each (warning, &profile->warnings)
        page_add(page, "warning", "%s", *warning);
    page_add(page, "note", "%s", profile->why_no_calls ? profile->why_no_calls : "");
    array_each (caveat, &profile->caveats)
        page_add(page, "note", "%s", *caveat);
}

static void add_runs(struct page *page, const struct study *study)
{
    const struct series *series = study->settings.series;
    page_heading(page, "Runs");
    array_each (warning, &series->warnings)
        page_add(page, "warning", "%s", *warning);
    for (size_t at = 0; at < series->runs.count; at++) {
        const struct profile *profile = study->runs[series_run_at(series, at)].loaded;
        uint32_t workers = series->runs.items[at].workers;
        page_add(page, "run", "#%zu %s, %u worker%s", at + 1, profile->path, workers,
                 workers > 1 ? "s" : "");
        array_each (warning, &profile->warnings)
            page_add(page, "  warning", "%s", *warning);
    }
}

static void add_profile(struct page *page, const struct profile *profile)
{
    page_heading(page, "Profile");
    page_add(page, "title", "%s", profile->title);
    page_add(page, "format", "%s", profile->format);
    page_add(page, "threads", "%u", profile->threads.count);
    page_add(page, "procedures", "%zu", profile->procedures.count - 1);
    page_add(page, shape_of(profile)->element_name, "%zu",
             shape_of(profile)->count_elements(profile));
    const char *section = NULL;
    array_each (fact, &profile->facts) {
        if (fact->section != section && strcmp(fact->section, "Profile") != 0)
            page_heading(page, fact->section);
        section = fact->section;
        page_add(page, fact->name, "%s", fact->value);
    }
}

void details_open(struct browser *browser)
{
    const struct tab *tab = current_tab(browser);
    struct page *page = page_open(browser, "Details", ACTION_DETAILS);
    if (tab->cursor)
        add_row(page, tab->view, tab->cursor);
    add_remarks(page, browser->session->profile, "Notes");
    if (current_study(browser)->settings.series)
        add_runs(page, current_study(browser));
    else if (study_compares(current_study(browser)))
        add_remarks(page, browser->session->profiles.items[BASELINE], "Notes on the baseline");
    add_profile(page, browser->session->profile);
}
