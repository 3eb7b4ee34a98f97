#include "report/gate_report.h"

#include "base/array.h"
#include "base/text.h"
#include "present/number.h"
#include "present/shorten.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_ROWS = 20 };

static void put_growths(const growth_list *growths, const char *unit, FILE *out)
{
    for (size_t at = 0; at < growths->count && at < MAX_ROWS; at++) {
        struct growth growth = growths->items[at];
        double fraction = (growth.now - growth.before) / fabs(growth.before);
        char *name = text_sanitize(shown_name(growth.name));
        fprintf(out, "%8s  %10s to %-10s  %s\n",
                growth.before == 0 ? "new" : number_percent(fraction).text,
                number_short(growth.before, unit).text, number_short(growth.now, unit).text, name);
        free(name);
    }
    if (growths->count > MAX_ROWS)
        fprintf(out, "  and %zu more\n", growths->count - MAX_ROWS);
}

void gate_put_text(const struct gate *gate, const struct study *study, double percent, FILE *out)
{
    if (gate->missing_costs) {
        char *cause = text_sanitize(gate->missing_costs);
        fprintf(out, "proftree: an incomplete run cannot pass --fail-above: %s\n", cause);
        free(cause);
    }
    if (!gate->over_limit.count)
        return;
    const struct metric *metric = &study->metrics.items[gate->metric];
    char *name = text_sanitize(metric->name);
    fprintf(out, "proftree: %s grew by more than %g%%, and by more than its noise:\n", name,
            percent);
    free(name);
    put_growths(&gate->over_limit, metric->unit, out);
    if (gate->blamed.count)
        fputs("These procedures grew most in their own cost:\n", out);
    put_growths(&gate->blamed, metric->unit, out);
    fprintf(out, "%s\n", gate->noise_description);
}
