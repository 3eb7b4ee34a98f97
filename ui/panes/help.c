#include "ui/panes/help.h"

#include "base/memory.h"
#include "ui/panes/page.h"
#include "ui/term/keys.h"

#include <stdio.h>

/* What a newcomer needs, on the first page of an 80x24 screen. */
static const struct {
    enum action action;
    const char *question;
} first_steps[] = {
    {ACTION_SUMMARY, "What limits my run?"},
    {ACTION_HOT_PATH, "Which chain of calls costs most?"},
    {ACTION_FLAT_VIEW, "Which procedure, over all its callers?"},
    {ACTION_OWN_CODE, "Which part of my own code?"},
    {ACTION_CALLERS, "Who calls this?"},
    {ACTION_THREADS, "On which rank or thread?"},
    {ACTION_SOURCE, "On which line?"},
    {ACTION_ASSEMBLY, "On which instruction?"},
    {ACTION_TIMELINE, "When?"},
    {ACTION_SEARCH, "Where is a name, and what does it cost in all?"},
    {ACTION_BACK, "How do I go back?"},
};

static void add_first_steps(struct page *page)
{
    page_heading(page, "Start here. The arrows move; all keys follow on the next pages");
    for (size_t i = 0; i < COUNT_OF(first_steps); i++)
        page_add(page, key_of(first_steps[i].action).text, "%s", first_steps[i].question);
    page_heading(page, "Numbers");
    page_add(page, "inclusive", "the row's cost with all that it calls");
    page_add(page, "exclusive", "the cost of its own code");
    page_add(page, "~ ?", "an estimate; a cost that the profile cannot know. Blank is zero");
    page_add(page, "12:", "the line of the caller that makes the call");
}

void help_open(struct browser *browser)
{
    struct page *page = page_open(browser, "Help");
    add_first_steps(page);
    for (enum action action = ACTION_NONE + 1; action < ACTION_COUNT; action++) {
        const struct binding *binding = &bindings[action];
        if (binding->group)
            page_heading(page, binding->group);
        char label[32];
        snprintf(label, sizeof label, "%s %s", name_of_key(binding->keys[0]).text,
                 name_of_key(binding->keys[1]).text);
        page_add(page, label, "%s", binding->help);
    }
    page_heading(page, "More");
    page_add(page, "", "man proftree, man proftree-formats, man proftree-tutorial");
}
