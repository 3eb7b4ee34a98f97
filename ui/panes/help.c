#include "ui/panes/help.h"

#include "base/memory.h"
#include "ui/focus.h"
#include "ui/panes/page.h"
#include "ui/term/keys.h"

/* The help takes a pane's keys from only this many of its hints, so that the main keys also fit on
 * the first page. */
enum { MAX_PANE_HINTS = 6 };

static void add_action(struct browser *browser, struct page *page, enum action action)
{
    const struct binding *binding = &bindings[action];
    const char *keys = binding->keys[0]
                           ? browser_intern(browser, "%s %s", name_of_key(binding->keys[0]).text,
                                            name_of_key(binding->keys[1]).text)
                           : action_key_name(ACTION_COMMANDS).text;
    page_add(page, keys, "%s: %s", binding->name, binding->help);
}

static void add_main_keys(struct browser *browser, struct page *page)
{
    static const enum action actions[] = {ACTION_NEXT_PANE, ACTION_BACK,     ACTION_CANCEL,
                                          ACTION_SEARCH,    ACTION_COMMANDS, ACTION_QUIT};
    page_heading(page, "These keys reach everything. All other keys are short cuts");
    page_add(page, "arrows", "move in the pane that has the focus; Enter opens what is selected");
    page_add(page,
             browser_intern(browser, "%s to %s", action_key_name(ACTION_OVERVIEW).text,
                            action_key_name(ACTION_FLAT_VIEW).text),
             "the overview, the tree, the callers, the callees, the flat view");
    for (size_t i = 0; i < COUNT_OF(actions); i++)
        page_add(page, action_key_name(actions[i]).text, "%s", bindings[actions[i]].help);
}

void help_open(struct browser *browser)
{
    const struct pane_guide *guide = focus_guide(browser);
    struct page *page = page_open(browser, "Help", ACTION_HELP);
    page_heading(page, guide->name);
    page_add(page, "", "%s", guide->text);
    /* The pane's text and the main keys already cover the arrows, Enter, Esc and the search. */
    for (const struct hint *hint = guide->hints; hint->action; hint++)
        if (!action_follows_focus(hint->action) && hint->action != ACTION_CANCEL &&
            hint->action != ACTION_SEARCH && hint < guide->hints + MAX_PANE_HINTS)
            add_action(browser, page, hint->action);
    add_main_keys(browser, page);
    page_heading(page, "Numbers");
    page_add(page, "inclusive", "the row's cost with all that it calls");
    page_add(page, "exclusive", "the cost of its own code");
    page_add(page, "~ ?", "an estimate; a cost that the profile cannot know. Blank is zero");
    page_add(page, "12:", "the line of the caller that makes the call");
    for (enum action action = ACTION_NONE + 1; action < ACTION_COUNT; action++) {
        if (bindings[action].group)
            page_heading(page, bindings[action].group);
        add_action(browser, page, action);
    }
    page_heading(page, "More");
    page_add(page, "",
             "To compare two runs, start with --baseline=BEFORE AFTER, or on the folder that holds "
             "both.");
    page_add(page, "", "man proftree, man proftree-formats, man proftree-tutorial");
}
