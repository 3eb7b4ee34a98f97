/* Random keys, clicks and sizes on every fixture. The sanitizers judge most of it. */
#include "tests/support/dice.h"
#include "tests/support/fixtures.h"
#include "tests/support/screen.h"
#include "view/walk.h"

#include <unistd.h>

TestSuite(storm, .fini = screen_close);

/* The browser draws only after the last of the keys that arrive together. */
static void paste(const char *text)
{
    for (; text[1]; text++)
        browser_handle(screen_browser(), (struct event){EVENT_KEY, .key = *text});
    type(text);
}

static void random_event(uint64_t *seed)
{
    static const char *const texts[] = {
        "a\n",           "e|i",    ".\n", "[\n",      "module:.\n", "file:c\n", "^m\n",
        "$1/${calls}\n", "$1*2\n", "\n",  "0x1000\n", "a.svg\n",    "a.html\n", "a.md\n"};
    unsigned kind = roll(seed, 100);
    enum action action = 1 + roll(seed, ACTION_COUNT - 1);
    struct browser *browser = screen_browser();
    if (browser->prompt && kind < 60)
        paste(texts[roll(seed, COUNT_OF(texts))]);
    else if (kind < 4)
        resize_to(1 + (int)roll(seed, kind ? 220 : 20), 1 + (int)roll(seed, kind ? 60 : 8));
    else if (kind < 16)
        send_event((struct event){kind < 11   ? EVENT_CLICK
                                  : kind < 13 ? EVENT_RELEASE
                                              : EVENT_WHEEL,
                                  0, (int)roll(seed, (unsigned)COLS),
                                  (int)roll(seed, (unsigned)LINES), roll(seed, 2)});
    else if (!bindings[action].keys[0] && !browser->prompt)
        paste(keep(format_text(":%s\n", bindings[action].name)));
    else
        send_event((struct event){
            EVENT_KEY,
            .key = bindings[browser->overlay && kind < 50 ? ACTION_CANCEL : action].keys[0]});
}

static void storm(const char *arguments, uint64_t seed)
{
    const char *events = getenv("STORM_EVENTS");
    screen_open_overview("%s", arguments);
    /* Whatever `w` writes lands here. */
    cr_assert_eq(chdir(scratch_folder()), 0);
    for (long left = events ? strtol(events, NULL, 10) : 150; left > 0; left--) {
        random_event(&seed);
        const struct tab *tab = current_tab(screen_browser());
        cr_assert(tab->cursor ? row_is_inside(tab->cursor, tab->view->top) : !walk_first(tab->view),
                  "%s: the cursor is lost", arguments);
        for (const struct row *row = tab->cursor; row && row != tab->view->top; row = row->parent)
            cr_assert(row->parent->open, "%s: the cursor is in a closed row", arguments);
    }
}

static void storm_all(bool with_baseline)
{
    setenv("EDITOR", "true", 1);
    const path_list *cases = fixture_cases();
    for (size_t i = 0; i < cases->count; i++) {
        const char *each = cases->items[i];
        storm(with_baseline ? keep(format_text("%s --baseline=%s", each, fixture_folder(each)))
                            : each,
              2 * i + with_baseline);
    }
}

Test(storm, on_every_fixture)
{
    storm_all(false);
}

Test(storm, on_every_fixture_against_a_baseline)
{
    storm_all(true);
}

Test(storm, on_two_runs_that_differ)
{
    setenv("EDITOR", "true", 1);
    const char *folder = example_folder();
    for (uint64_t seed = 0; seed < 10; seed++)
        storm(keep(format_text("%s/heat-after --baseline=%s/heat-before", folder, folder)), seed);
}
