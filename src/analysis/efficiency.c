#include "analysis/efficiency.h"

#include "analysis/attribution.h"
#include "analysis/teams.h"
#include "base/array.h"
#include "classify/events.h"
#include "model/profile.h"

#include <math.h>

static struct efficiency measure(const struct attribution *table)
{
    const struct profile *profile = table->run->loaded;
    struct efficiency efficiency = {NAN, NAN, NAN, NAN};
    if (table->is_cpu_time && table->run_length.is_elapsed)
        efficiency.cpu_use = fmin(1, table->run_length.longest / table->run_length.length);
    if (table->worker_count < 2 || !table->is_time_like || profile->has_separate_runs ||
        profile->lacks_communication || table->lanes.per != PER_WORKER)
        return efficiency;

    double max_useful = 0;
    double mean_useful = 0;
    double max_total = 0;
    for (uint32_t worker = 0; worker < table->worker_count; worker++) {
        double useful = 0;
        double total = 0;
        for (size_t at = 0; at < table->items.count; at++) {
            const struct cost_item *item = item_at(table, at);
            double cost = item->is_sleep ? 0 : item_costs(table, at)[worker];
            total += cost;
            useful += activity_class(item->activity) == CLASS_WORK ? cost : 0;
        }
        max_useful = fmax(max_useful, useful);
        mean_useful += useful / table->worker_count;
        max_total = fmax(max_total, total);
    }
    if (!(max_total > 0))
        return efficiency;
    efficiency.load_balance = max_useful > 0 ? mean_useful / max_useful : 1;
    efficiency.communication = profile->omits_waiting ? NAN : max_useful / max_total;
    efficiency.parallel = efficiency.load_balance * efficiency.communication *
                          (isnan(efficiency.cpu_use) ? 1 : efficiency.cpu_use);
    return efficiency;
}

/* If a recording has both wall time and CPU time, the efficiencies use the CPU time. Otherwise a
 * sleep would count twice: as waiting, and in `cpu_use`. */
struct efficiency efficiency_measure(const struct attribution *table)
{
    const metric_list *metrics = &table->run->profile->metrics;
    uint32_t cpu_time = table->run_length.is_elapsed && !table->is_cpu_time
                            ? event_find(metrics, MEANS_CPU_TIME)
                            : NO_ID;
    if (cpu_time == NO_ID)
        return measure(table);
    struct attribution cpu_table = attribution_new(table->run, cpu_time);
    struct efficiency efficiency = measure(&cpu_table);
    attribution_free(&cpu_table);
    return efficiency;
}

double efficiency_parallel_work(const struct account *account)
{
    const struct attribution *table = account->table;
    double max_parallel = 0;
    bool is_mean_of_several = table->worker_count == 1 && table->run_length.workers > 1;
    array_each (team, &account->teams) {
        double parallel = 0;
        for (uint32_t at = 0; team->is_critical && table->is_time_like && at < table->items.count;
             at++) {
            const struct cost_item *item = item_at(table, at);
            if (item_class(item) != CLASS_WORK || item->activity == ACTIVITY_IO ||
                item->activity == ACTIVITY_GPU)
                continue;
            /* If there is only one worker, its parallel regions show what several would share. */
            if (team->members.count > 1 ? !account_is_serial(account, team, at)
                                        : is_mean_of_several || item->in_parallel)
                parallel += worker_stats(&team->members, item_costs(table, at)).mean;
        }
        max_parallel = fmax(max_parallel, parallel);
    }
    return max_parallel;
}
