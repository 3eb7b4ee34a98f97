#include "report/summary_words.h"

#include "base/array.h"
#include "model/unit.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

struct efficiency summary_efficiency(const struct summary *summary, size_t position)
{
    const struct efficiency all[EFFICIENCIES] = {
        {"load_balance", "load balance", summary->load_balance},
        {"communication_efficiency", "communication efficiency", summary->communication_efficiency},
        {"parallel_efficiency", "parallel efficiency",
         summary->load_balance * summary->communication_efficiency},
    };
    return all[position];
}

size_t summary_count_visible(const struct summary *summary)
{
    const double rounds_to_nothing = 0.0005;
    size_t count = summary->activities.count;
    /* That bytes are all "compute" tells nothing. */
    array_each (activity, &summary->activities)
        if (unit_spelt(summary->unit).dimension == DIMENSION_BYTES &&
            strcmp(activity->name, "compute") == 0 && fabs(activity->share - 1) < rounds_to_nothing)
            return 0;
    while (count && fabs(summary->activities.items[count - 1].share) < rounds_to_nothing)
        count--;
    return count;
}

const char *summary_without_findings(const struct summary *summary)
{
    return summary->metric ? "Nothing stands out: no procedure and no kind of waste is surely over "
                             "5% of the run."
                           : "There is nothing to sum up.";
}
