#include "ui/panes/help.h"

#include "ui/panes/page.h"
#include "ui/term/keys.h"

#include <stdio.h>

void help_open(struct browser *browser)
{
    page_open(browser, "Help");
    for (enum action action = ACTION_NONE + 1; action < ACTION_COUNT; action++) {
        const struct binding *binding = &bindings[action];
        if (binding->group)
            page_heading(browser, binding->group);
        char label[32];
        snprintf(label, sizeof label, "%s %s", name_of_key(binding->keys[0]).text,
                 name_of_key(binding->keys[1]).text);
        page_add(browser, label, "%s", binding->help);
    }
    page_heading(browser, "Numbers");
    page_add(browser, "inclusive", "the row's cost with all that it calls");
    page_add(browser, "exclusive", "the cost of its own code");
    page_add(browser, "~",
             "an estimate; a blank is zero, and ? is a cost that the profile cannot know");
    page_add(browser, "12:", "the line of the caller that makes the call");
    page_heading(browser, "More");
    page_add(browser, "", "man proftree, man proftree-formats, man proftree-tutorial");
}
