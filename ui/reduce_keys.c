#include "ui/reduce_keys.h"

#include "base/array.h"
#include "match/matcher.h"
#include "match/pattern.h"
#include "study/study.h"
#include "study/threads/selection.h"
#include "ui/browser.h"
#include "ui/navigate.h"
#include "ui/prompt.h"
#include "ui/tabs.h"
#include "view/view.h"

#include <stdlib.h>

/* Adds the text to `patterns`, which is a list inside `change`, and applies the change. Empty text
 * clears the list. This takes ownership of `change`. Returns whether the prompt should close. */
static bool accept_pattern(struct browser *browser, struct request *change, text_list *patterns,
                           const char *text)
{
    const struct study *study = current_study(browser);
    /* In a comparison, the pattern may match only in another run. */
    bool matches_nothing =
        *text && !matcher_finds_procedure(study_profile(study), text) && !study_compares(study);
    if (matches_nothing)
        browser_warn(browser, "No frame matches.");
    if (matches_nothing || (!*text && !patterns->count)) {
        study_settings_free(&change->study);
        return !matches_nothing;
    }
    if (*text)
        array_push(patterns, text);
    else
        patterns->count = 0;
    return navigate_apply(browser, *change);
}

static bool accept_hide(struct browser *browser, const char *text)
{
    struct request change = tabs_copy_request(browser);
    return accept_pattern(browser, &change, &change.study.reduction.hide, text);
}

static bool accept_collapse(struct browser *browser, const char *text)
{
    struct request change = tabs_copy_request(browser);
    return accept_pattern(browser, &change, &change.study.reduction.collapse, text);
}

static const struct prompt hide_prompt = {
    "hide: ",
    accept_hide,
    .advice = "A regex, such as module:libmpi. Up offers this row; empty text unhides all.",
};
static const struct prompt collapse_prompt = {
    "collapse: ",
    accept_collapse,
    .advice = "A regex, such as ^MPI_. Up offers this row; empty text expands all.",
};

/* Opens the prompt, in which Up recalls a pattern for the selected row. */
static void ask_for_pattern(struct browser *browser, const struct prompt *prompt)
{
    const struct tab *tab = current_tab(browser);
    struct row_facts facts = tab->cursor ? row_facts(tab->view, tab->cursor)
                                         : (struct row_facts){.name = "", .procedure = ""};
    char *pattern = pattern_for_name(*facts.procedure ? facts.procedure : facts.name);
    const char *field = facts.kind == KIND_MODULE ? "module:"
                        : facts.kind == KIND_FILE ? "file:"
                                                  : "";
    prompt_open(browser, prompt, browser_intern(browser, "%s%s", field, pattern));
    free(pattern);
}

static void toggle_own_code(struct browser *browser)
{
    const char *initial_pattern = browser->session->request.study.reduction.own_code;
    struct request change = tabs_copy_request(browser);
    const char **own_code = &change.study.reduction.own_code;
    *own_code = *own_code ? NULL : initial_pattern ? initial_pattern : "";
    navigate_apply(browser, change);
}

static void toggle_helpers(struct browser *browser)
{
    struct request change = tabs_copy_request(browser);
    struct selection *selection = &change.study.selection;
    selection->threads = selection_is_of_workers(*selection) ? NULL : SELECT_WORKERS;
    if (navigate_apply(browser, change) && selection->threads &&
        !current_study(browser)->runs[THIS_RUN].selected.count)
        browser_say(browser, "All threads of this profile are workers.");
}

bool reduce_act(struct browser *browser, enum action action)
{
    if (action == ACTION_HIDE || action == ACTION_COLLAPSE)
        ask_for_pattern(browser, action == ACTION_HIDE ? &hide_prompt : &collapse_prompt);
    else if (action == ACTION_OWN_CODE)
        toggle_own_code(browser);
    else if (action == ACTION_HELPERS)
        toggle_helpers(browser);
    else
        return false;
    return true;
}
