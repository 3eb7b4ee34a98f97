#include "ui/panes/help.h"

#include "ui/panes/page.h"
#include "ui/term/keys.h"

#include <stdio.h>

void help_open(struct browser *browser)
{
    struct page *page = page_open(browser, "Help");
    for (enum action action = ACTION_NONE + 1; action < ACTION_COUNT; action++) {
        const struct binding *binding = &bindings[action];
        if (binding->group)
            page_heading(page, binding->group);
        char label[32];
        snprintf(label, sizeof label, "%s %s", name_of_key(binding->keys[0]).text,
                 name_of_key(binding->keys[1]).text);
        page_add(page, label, "%s", binding->help);
    }
    page_heading(page, "Numbers");
    page_add(page, "inclusive", "the row's cost with all that it calls");
    page_add(page, "exclusive", "the cost of its own code");
    page_add(page, "~",
             "an estimate; a blank is zero, and ? is a cost that the profile cannot know");
    page_add(page, "12:", "the line of the caller that makes the call");
    page_heading(page, "More");
    page_add(page, "", "man proftree, man proftree-formats, man proftree-tutorial");
}
