#include "findings/rules/sleep.h"

#include "findings/phrase.h"
#include "findings/rules/overhead.h"
#include "findings/survey.h"

void sleep_find(struct inquiry *inquiry)
{
    const struct survey *survey = inquiry->survey;
    double idle = survey->activities[ACTIVITY_IDLE];
    if (!survey->measures_effort || idle < WORTH_TELLING * survey->total)
        return;
    struct sieve sieve = {.activities = 1U << ACTIVITY_IDLE};
    double mean = survey_mean(survey, sieve);
    if (mean * survey->workers < idle / 2)
        inquiry_note(inquiry, "The idle share is mostly that of helpers, which hold nobody up.");
    double unexplained = mean - overhead_take_explained(inquiry, sieve, mean);
    if (!inquiry_matters(inquiry, unexplained))
        return;
    struct finding finding = overhead_finding(inquiry, FINDING_IDLE, ACTIVITY_IDLE);
    /* Only a sleep that the user's code asks for is the user's to mend. */
    finding.urgency = survey_leader(survey, sieve, SAME_SUBJECT).has_owner ? IS_WASTE : IS_REMARK;
    finding.share = unexplained / survey->length;
    finding.text = phrase(inquiry, "Sleep takes %s.%s", phrase_mean(inquiry, mean),
                          mean * survey->workers < 0.9 * idle ? "" : finding.text);
    inquiry_tell(inquiry, finding);
}
