#include "ui/diagnosis.h"

#include "base/text.h"
#include "study/study.h"
#include "ui/browser.h"
#include "ui/term/terminal.h"

void diagnosis_free(struct diagnosis *diagnosis)
{
    summary_free(diagnosis->summary);
    study_settings_free(&diagnosis->request.study);
    *diagnosis = (struct diagnosis){0};
}

static bool is_current(const struct browser *browser)
{
    const struct diagnosis *diagnosis = &browser->diagnosis;
    struct request now = summary_request(&browser->request, current_study(browser));
    bool is_same = diagnosis->is_tried && texts_equal(now.metric, diagnosis->request.metric) &&
                   study_settings_equal(&now.study, &diagnosis->request.study);
    study_settings_free(&now.study);
    return is_same;
}

const struct summary *diagnosis_at_hand(const struct browser *browser)
{
    return is_current(browser) ? browser->diagnosis.summary : NULL;
}

bool diagnosis_has_failed(const struct browser *browser)
{
    return is_current(browser) && !browser->diagnosis.summary;
}

static const struct summary *make(struct browser *browser, const struct progress *progress,
                                  struct error *error)
{
    const struct study *study = current_study(browser);
    diagnosis_free(&browser->diagnosis);
    browser->diagnosis =
        (struct diagnosis){.is_tried = true,
                           .request = summary_request(&browser->request, study),
                           .summary = summary_new(&browser->request, &browser->session->profiles,
                                                  study, progress, error)};
    return browser->diagnosis.summary;
}

const struct summary *diagnosis_make(struct browser *browser)
{
    struct error error = {0};
    if (!diagnosis_at_hand(browser) && !make(browser, &terminal_progress, &error))
        browser_warn(browser, "%s", error.text);
    return browser->diagnosis.summary;
}

bool diagnosis_make_while_idle(struct browser *browser)
{
    enum { PAUSE_MILLISECONDS = 1000 };
    if (is_current(browser) || browser->prompt)
        return false;
    /* Giving way takes a moment on a huge profile, which must not be added to every key. */
    if (browser->diagnosis.gave_way && !terminal_stays_quiet(PAUSE_MILLISECONDS))
        return false;
    terminal_begin_work();
    bool is_made = make(browser, &terminal_idle_progress, &(struct error){0}) != NULL;
    /* One that gave way is tried again; one that failed is not. */
    browser->diagnosis.gave_way = !is_made && terminal_has_typed_ahead();
    browser->diagnosis.is_tried = !browser->diagnosis.gave_way;
    return is_made;
}
