#include "findings/lifetimes.h"

#include "base/memory.h"
#include "findings/survey.h"
#include "model/profile.h"
#include "study/study.h"

static struct time_range read_lifetime(const struct inquiry *inquiry, uint32_t thread)
{
    const struct times *times = &inquiry->survey->run->loaded->times;
    struct error *error = &inquiry->study->trouble;
    struct time_survey survey;
    if (!times->reader->survey(times->state, false, &survey, NULL, error))
        return ALL_TIME;
    size_t count = times->reader->count_stretches(times->state, thread, error);
    if (!count)
        return ALL_TIME;
    return (struct time_range){times->reader->stretch_at(times->state, thread, 0).when.from,
                               times->reader->stretch_at(times->state, thread, count - 1).when.to};
}

struct time_range *lifetimes_of(const struct inquiry *inquiry)
{
    const struct survey *survey = inquiry->survey;
    const struct times *times = &survey->run->loaded->times;
    struct time_range *lifetimes = allocate(survey->lane_count, sizeof *lifetimes);
    for (uint32_t lane = 0; lane < survey->lane_count; lane++) {
        struct worker_role role = survey_role(survey, lane);
        bool stays = role.is_main || role.is_in_team || !times->reader || times->caveat;
        lifetimes[lane] =
            stays ? ALL_TIME : read_lifetime(inquiry, survey->lanes.first_threads.items[lane]);
    }
    return lifetimes;
}

bool lifetimes_meet(struct time_range a, struct time_range b)
{
    int64_t overlap = time_overlap(a, b);
    return overlap > (a.to - a.from) / 4 || overlap > (b.to - b.from) / 4;
}

bool lifetimes_note(struct inquiry *inquiry, const struct time_range *lifetimes)
{
    const struct survey *survey = inquiry->survey;
    struct time_range first_gone = ALL_TIME;
    struct time_range last_come = ALL_TIME;
    for (uint32_t lane = 0; lane < survey->lane_count; lane++) {
        if (survey->useful[lane] < WORTH_TELLING * survey->length)
            continue;
        first_gone = lifetimes[lane].to < first_gone.to ? lifetimes[lane] : first_gone;
        last_come = lifetimes[lane].from > last_come.from ? lifetimes[lane] : last_come;
    }
    if (lifetimes_meet(first_gone, last_come))
        return false;
    inquiry_note(inquiry, "Threads come and go, so the run is longer than its longest worker, and "
                          "the efficiencies say little.");
    return true;
}
