#include "report/summary_words.h"

#include <math.h>
#include <stdio.h>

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

struct number summary_share(const struct finding *finding)
{
    struct number number = {""};
    if (isfinite(finding->share))
        snprintf(number.text, sizeof number.text, "%.0f%%", fmin(999, 100 * finding->share));
    return number;
}

const char *summary_without_findings(const struct summary *summary)
{
    return summary->metric
               ? "Nothing stands out: no procedure and no kind of waste has 5% of the run."
               : "There is nothing to sum up.";
}
