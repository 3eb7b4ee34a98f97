#include "ui/evidence_jump.h"

#include "findings/evidence.h"
#include "study/study.h"
#include "ui/browser.h"
#include "ui/navigate.h"
#include "ui/panes/threads_pane.h"
#include "ui/panes/timeline_pane.h"
#include "ui/tabs.h"
#include "view/explore.h"
#include "view/view.h"
#include "view/walk.h"

static struct row *find_match_below(struct view *view, struct row *top, const char *pattern)
{
    return pattern ? explore_costliest_match(view, top, pattern, &(struct error){0}) : NULL;
}

/* Selects the procedure's costliest row, inside the activity's row if there is one. Either pattern
 * may be NULL. For EVIDENCE_OWNERS the row is opened, and for EVIDENCE_LINES also zoomed into. */
static void go_to_procedure(struct browser *browser, const char *activity, const char *procedure,
                            enum evidence_kind kind)
{
    struct view *view = current_tab(browser)->view;
    navigate_zoom(browser, &view->root);
    struct row *activity_row = find_match_below(view, view->top, activity);
    struct row *row = find_match_below(view, activity_row ? activity_row : view->top, procedure);
    row = row ? row : activity_row;
    navigate_to(browser, row ? row : walk_first(view));
    if (!row || (kind != EVIDENCE_LINES && kind != EVIDENCE_OWNERS))
        return;
    row->open = row_can_open(view, row);
    if (kind == EVIDENCE_LINES) {
        navigate_zoom(browser, row);
        navigate_by(browser, 1);
    }
}

void evidence_show(struct browser *browser, struct evidence evidence)
{
    struct request wanted = evidence_request(evidence, &browser->request, current_study(browser));
    struct request change = tabs_copy_request(browser);
    study_settings_free(&change.study);
    change.study = study_settings_copy(&wanted.study);
    change.layout.grouping = wanted.layout.grouping;
    change.metric = wanted.metric;
    /* No filter is needed to single out the finding's procedure, since the cursor will be on it. */
    change.filter = NULL;
    const char *pattern = evidence_pattern(evidence.procedure, current_study(browser));
    if (navigate_to_evidence(browser, change, wanted.layout.kind, wanted.sort)) {
        go_to_procedure(browser, evidence.kind == EVIDENCE_OWNERS ? wanted.focus : NULL, pattern,
                        evidence.kind);
        if (evidence.kind == EVIDENCE_SPREAD)
            threads_pane_toggle(browser);
        if (evidence.kind == EVIDENCE_TIMELINE)
            timeline_show(browser, false);
        browser->has_chosen_row = true;
    }
    study_settings_free(&wanted.study);
}
