#include "ui/panes/details.h"

#include "base/array.h"
#include "model/values.h"
#include "present/number.h"
#include "report/report.h"
#include "study/study.h"
#include "ui/browser.h"
#include "ui/panes/page.h"
#include "ui/tabs.h"
#include "view/view.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MOST_PATH_STEPS = 200 };

static void add_place(struct browser *browser, const char *label, const char *file, uint32_t line)
{
    page_add(browser, label, "%s%s%.0u", file, line ? ":" : "", line);
}

static void add_value(struct browser *browser, const struct view *view, const struct row *row,
                      uint32_t column)
{
    double value = row->values[column];
    const char *unit =
        column == CALLS_COLUMN ? NULL : view->study->metrics.items[column_metric(column)].unit;
    struct number percent = percent_of_cell(view, row, column);
    page_add(browser,
             column == CALLS_COLUMN             ? "calls"
             : column_side(column) == INCLUSIVE ? "  inclusive"
                                                : "  exclusive",
             "%s%s%s%s%s%s", isnan(value) ? "unknown" : number_exact(value).text,
             unit && !isnan(value) ? " " : "", unit && !isnan(value) ? unit : "",
             *percent.text ? ", " : "", percent.text,
             row_is_estimated(view, row, column) ? ", estimated" : "");
}

static void add_values(struct browser *browser, const struct view *view, const struct row *row)
{
    if (!isnan(row->values[CALLS_COLUMN]))
        add_value(browser, view, row, CALLS_COLUMN);
    array_each (at, &view->study->listed) {
        const struct metric *metric = &view->study->metrics.items[*at];
        const double *sides = &row->values[column_of(*at, INCLUSIVE)];
        if (!(fabs(sides[INCLUSIVE]) > 0 || fabs(sides[EXCLUSIVE]) > 0) &&
            *at != view->order.metric)
            continue;
        page_add(browser, "metric", "%s", metric->name);
        for (enum side side = 0; side < SIDES; side++)
            if (!metric->lacks[side])
                add_value(browser, view, row, column_of(*at, side));
    }
}

static void add_sites(struct browser *browser, struct view *view, const struct row *row)
{
    struct row holder;
    struct rows sites = row_split_by_site(view, row, &holder);
    uint32_t column = study_cost_column(view->study, view->order.metric);
    if (sites.count && column != NO_ID)
        page_heading(browser, "Call sites");
    for (uint32_t i = 0; column != NO_ID && i < sites.count; i++) {
        struct row_facts facts = row_facts(view, sites.at[i]);
        struct number cost = number_of_cell(view, sites.at[i], column);
        add_place(browser, *cost.text ? cost.text : "0",
                  *facts.site_file ? facts.site_file : "an unknown place", facts.site_line);
    }
    row_forget_children(&holder);
}

static void add_row(struct browser *browser, struct view *view, const struct row *row)
{
    struct row_facts facts = row_facts(view, row);
    page_heading(browser, "Row");
    page_add(browser, report_kind_name(facts.kind), "%s", facts.name);
    page_add(browser, "in", "%s", facts.procedure);
    add_place(browser, "source", facts.file, facts.line);
    add_place(browser, "called at", facts.site_file, facts.site_line);
    page_add(browser, "module", "%s", facts.module);
    if (facts.address)
        page_add(browser, "address", "0x%" PRIx64, facts.address);
    add_values(browser, view, row);
    add_sites(browser, view, row);
    if (row->level > 1)
        page_heading(browser, "Path, from here up");
    for (int step = 0; (row = row->parent)->level && step < MOST_PATH_STEPS; step++)
        page_add(browser, "", "%s", row_facts(view, row).name);
}

static void add_remarks(struct browser *browser, const struct profile *profile, const char *heading)
{
    if (profile->warnings.count || profile->caveats.count || profile->why_no_calls)
        page_heading(browser, heading);
    array_each (warning, &profile->warnings)
        page_add(browser, "warning", "%s", *warning);
    page_add(browser, "note", "%s", profile->why_no_calls ? profile->why_no_calls : "");
    array_each (caveat, &profile->caveats)
        page_add(browser, "note", "%s", *caveat);
}

static void add_profile(struct browser *browser, const struct profile *profile)
{
    page_heading(browser, "Profile");
    page_add(browser, "title", "%s", profile->title);
    page_add(browser, "format", "%s", profile->format);
    page_add(browser, "threads", "%u", profile->threads.count);
    page_add(browser, "procedures", "%zu", profile->procedures.count - 1);
    if (profile->shape == SHAPE_TREE)
        page_add(browser, "scopes", "%zu", profile->tree.count - 1);
    else
        page_add(browser, "arcs", "%zu", profile->graph.arcs.count);
    const char *section = NULL;
    array_each (fact, &profile->facts) {
        if (fact->section != section && strcmp(fact->section, "Profile") != 0)
            page_heading(browser, fact->section);
        section = fact->section;
        page_add(browser, fact->name, "%s", fact->value);
    }
}

void details_open(struct browser *browser)
{
    const struct tab *tab = current_tab(browser);
    page_open(browser, "Details");
    if (tab->cursor)
        add_row(browser, tab->view, tab->cursor);
    add_remarks(browser, browser->session->profile, "Notes");
    if (browser->session->baseline)
        add_remarks(browser, browser->session->baseline, "Notes on the baseline");
    add_profile(browser, browser->session->profile);
}
