#include "findings/rules/blind_spots.h"

#include "base/array.h"
#include "classify/events.h"
#include "findings/inquiry.h"
#include "findings/phrase.h"
#include "model/profile.h"

#include <string.h>

static const char *word_metric(struct inquiry *inquiry)
{
    const struct metric *metric = inquiry->survey->metric;
    enum event_meaning meaning = event_meaning(metric);
    if (meaning == MEANS_CPU_TIME || meaning == MEANS_CYCLES)
        return phrase(inquiry, "%s not see a thread that sleeps, as on a file, a lock or a GPU.",
                      meaning == MEANS_CYCLES ? "Cycles do" : "CPU time does");
    if (meaning == MEANS_INSTRUCTIONS)
        return "Instructions are no time: they miss slow memory, system calls and sleep.";
    if (meaning == MEANS_GPU_TIME)
        return "GPU time does not see what the CPU does meanwhile.";
    return NULL;
}

static bool shares_activities_out(const struct survey *survey)
{
    array_each (charge, &survey->ledger->charges)
        if (charge->fraction < 1 && charge->standing.activity != ACTIVITY_COMPUTE)
            return true;
    return false;
}

/* A routine that keeps no frame pointer leaves its caller off the stack. */
static bool may_skip_callers(const struct inquiry *inquiry)
{
    const struct survey *survey = inquiry->survey;
    const struct profile *profile = survey->run->profile;
    if (!survey->run->loaded->follows_frame_pointers)
        return false;
    double cost = 0;
    array_each (account, &survey->accounts) {
        name_id module = profile->procedures.items[account->routine].module;
        if (account->has_owner && account->routine && strstr(profile_text(profile, module), ".so"))
            cost += account->cost;
    }
    return inquiry_matters(inquiry, cost / survey->workers);
}

void blind_spots_find(struct inquiry *inquiry)
{
    const struct survey *survey = inquiry->survey;
    const struct profile *profile = survey->run->loaded;
    if (profile->blind_spot)
        inquiry_note(inquiry, profile->blind_spot);
    else if (survey->length > 0 && word_metric(inquiry))
        inquiry_note(inquiry, word_metric(inquiry));
    if (survey->length > 0 && may_skip_callers(inquiry))
        inquiry_note(inquiry, phrase(inquiry,
                                     "Frame pointers can skip the procedure that calls a library, "
                                     "so that its caller is named instead. To be sure: %s.",
                                     profile->remedies.whole_stacks));
    if (shares_activities_out(survey))
        inquiry_note(inquiry,
                     "A call graph has no whole stacks, so activities and callers are estimates.");
    bool has_only_sums =
        survey->workers == 1 ||
        (survey->lane_count == 1 &&
         event_statistic_of(&profile->metrics, survey->ledger->metric, "Max") == NO_ID);
    if (has_only_sums && !survey->run->selected.count && survey->total > 0 &&
        survey->activities[ACTIVITY_COMMUNICATION] > WORTH_TELLING * survey->total)
        inquiry_note(
            inquiry,
            "Without values for single ranks, waiting for uneven work looks like communication.");
    if (profile->why_no_calls)
        inquiry_note(inquiry, profile->why_no_calls);
}
