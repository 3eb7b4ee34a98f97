#include "ui/summary_cache.h"

#include "base/text.h"
#include "study/study.h"
#include "ui/browser.h"
#include "ui/term/terminal.h"

void summary_cache_free(struct summary_cache *summary_cache)
{
    summary_free(summary_cache->summary);
    study_settings_free(&summary_cache->request.study);
    *summary_cache = (struct summary_cache){0};
}

static bool is_current(const struct browser *browser)
{
    const struct summary_cache *summary_cache = &browser->summary_cache;
    struct request now = summary_request(&browser->request, current_study(browser));
    bool is_same = summary_cache->is_tried &&
                   texts_equal(now.metric, summary_cache->request.metric) &&
                   study_settings_equal(&now.study, &summary_cache->request.study);
    study_settings_free(&now.study);
    return is_same;
}

const struct summary *summary_cache_get(const struct browser *browser)
{
    return is_current(browser) ? browser->summary_cache.summary : NULL;
}

bool summary_cache_has_failed(const struct browser *browser)
{
    return is_current(browser) && !browser->summary_cache.summary;
}

static const struct summary *make_summary(struct browser *browser, const struct progress *progress,
                                          struct error *error)
{
    const struct study *study = current_study(browser);
    summary_cache_free(&browser->summary_cache);
    browser->summary_cache = (struct summary_cache){
        .is_tried = true,
        .request = summary_request(&browser->request, study),
        .summary =
            summary_new(&browser->request, &browser->session->profiles, study, progress, error)};
    return browser->summary_cache.summary;
}

const struct summary *summary_cache_make(struct browser *browser)
{
    struct error error = {0};
    if (!summary_cache_get(browser) && !make_summary(browser, &terminal_progress, &error))
        browser_warn(browser, "%s", error.text);
    return browser->summary_cache.summary;
}

bool summary_cache_make_while_idle(struct browser *browser)
{
    enum { PAUSE_MILLISECONDS = 1000 };
    if (is_current(browser) || browser->prompt)
        return false;
    /* Interrupting the summary of a huge profile takes a moment. So after an interruption, wait for
     * a pause in typing, or every key would be delayed. */
    if (browser->summary_cache.was_interrupted && !terminal_wait_for_idle(PAUSE_MILLISECONDS))
        return false;
    terminal_begin_work();
    bool is_made = make_summary(browser, &terminal_idle_progress, &(struct error){0}) != NULL;
    /* An attempt that a key interrupted is repeated, but one that failed is not. */
    browser->summary_cache.was_interrupted = !is_made && terminal_has_typed_ahead();
    browser->summary_cache.is_tried = !browser->summary_cache.was_interrupted;
    return browser->summary_cache.is_tried;
}
