/* The first screen: a bar that divides the workers' time, the findings, and panes that show the
 * selected finding's procedure. */
#pragma once

#include "findings/summary.h"
#include "study/threads/spread.h"
#include "ui/term/keys.h"
#include "ui/term/scroll.h"

struct browser;

struct overview {
    bool is_pending;  /* the overview is drawn, but its list of procedures is not made yet */
    uint32_t finding; /* the index of the selected finding */
    /* The selected finding decides which procedure is selected, until the user picks another. */
    bool follows_finding;
    struct scroll findings, procedures;
    bool is_past_findings; /* the findings are scrolled past the last one, to the caveats */

    /* The call path and the costs by worker of one row of the list of procedures. They are computed
     * while no key is waiting. */
    struct row_context {
        const struct row *row;
        const struct row *in_tree; /* the procedure's costliest row in the tree view, or NULL */
        struct spread spreads[SIDE_COUNT];
    } context;
    bool is_context_slow; /* computing `context` took long the last time */
};

void overview_open(struct browser *browser);
/* Makes the list of procedures, which was put off to draw the first screen sooner. Returns false if
 * the list was not pending. */
bool overview_finish_opening(struct browser *browser);
void overview_forget_rows(struct overview *overview);

/* If `follows_finding` is set or the findings have the focus, moves the cursor to the selected
 * finding's procedure, or to the first row if that procedure has no row. */
void overview_follow_finding(struct browser *browser);
/* Returns the selected finding if the cursor follows it and its procedure has a row, or NULL. */
const struct finding *overview_followed_finding(const struct browser *browser);
/* Returns which of the selected row's costs the other panes show: inclusive or exclusive. */
enum side overview_side(const struct browser *browser);

/* Returns whether it handled the action. If the action needs the tree or flat view, this switches
 * to that view and returns false, so that the caller handles the action there. */
bool overview_act(struct browser *browser, enum action action);
