/* Loading and hiding can be stopped at any step, and then fail for that reason and no other. */
#include "base/error.h"
#include "base/memory.h"
#include "base/progress.h"
#include "study/study.h"
#include "tests/support/fixtures.h"
#include "ui/cli/options.h"
#include "ui/cli/session.h"

#include <string.h>

struct stopper {
    size_t reports, most;
};

static bool stop_late(void *state, const char *phase, double fraction)
{
    (void)phase, (void)fraction;
    struct stopper *stopper = state;
    return stopper->reports++ < stopper->most;
}

/* Returns the number of reports. */
static size_t open_until(const char *arguments, size_t most, struct error *error)
{
    struct stopper stopper = {0, most};
    struct options options;
    struct session session;
    set_load_progress(&(struct progress){stop_late, &stopper, .wants_every_step = true});
    if (open_command_line(arguments, &options, &session, error) == EXIT_DONE)
        *error = session.study->error;
    session_close(&session);
    options_free(&options);
    return stopper.reports;
}

Test(stopping, every_fixture_stops_at_any_report)
{
    enum { TRIES = 60 };
    const path_list *cases = fixture_cases();
    array_each (each, cases) {
        const char *arguments = keep(format_text("--hide=e --collapse=l %s", *each));
        struct error error = {0};
        size_t reports = open_until(arguments, SIZE_MAX, &error);
        cr_assert(reports && !failed(&error), "%s: %s", arguments, error.text);
        for (size_t most = 0; most < reports; most += 1 + reports / TRIES) {
            error = (struct error){0};
            open_until(arguments, most, &error);
            cr_expect(strcasestr(error.text, "stopped"), "%s after %zu reports: '%s'", arguments,
                      most, error.text);
        }
    }
}
