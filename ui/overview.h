/* The first screen: the account, the findings, and panes that follow the selected finding. */
#pragma once

#include "findings/summary.h"
#include "study/threads/spread.h"
#include "ui/term/keys.h"
#include "ui/term/scroll.h"

struct browser;

struct overview {
    bool is_pending; /* the overview is drawn, but its list of procedures is not made yet */
    uint32_t finding;
    bool
        follows_finding; /* the selected procedure is the finding's, until the user picks another */
    struct scroll findings, procedures;
    bool scrolls_freely; /* the list is scrolled past the last finding, to the notes */

    /* The context of one row of the list. It is worked out while no key is waiting. */
    struct row_context {
        const struct row *row;
        const struct row *in_tree; /* its costliest context, or NULL */
        struct spread spreads[SIDES];
    } context;
    bool is_context_slow;
};

void overview_open(struct browser *browser);
/* Does the work that was put off to show the first screen sooner. Returns whether there was any. */
bool overview_complete(struct browser *browser);
void overview_forget_rows(struct overview *overview);

/* Selects the finding's procedure, if the selection follows it. */
void overview_follow_finding(struct browser *browser);
/* Returns the finding that the selected procedure belongs to, or NULL. */
const struct finding *overview_followed_finding(const struct browser *browser);
/* Returns whether the other panes show the selected row's inclusive or exclusive cost. */
enum side overview_side(const struct browser *browser);

/* Returns whether it handled the action. If the action needs the tree or flat view, this switches
 * to that view and returns false, so that the caller handles the action there. */
bool overview_act(struct browser *browser, enum action action);
