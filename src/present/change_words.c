#include "present/change_words.h"

#include "base/array.h"
#include "base/memory.h"
#include "base/text.h"
#include "present/phrases.h"

#include <math.h>
#include <string.h>

static const char *amount_or_nothing(const struct summary *summary, double cost)
{
    return cost == 0 ? "nothing" : phrase_amount(summary, cost);
}

static const char *describe_account_part(const char *part)
{
    static const char *const words[][2] = {
        {"compute", "computing"},
        {"io", "reading and writing"},
        {"memory", "allocation"},
        {"gpu", "waiting for the GPU"},
        {"idle", "sleep"},
        {"cores", "waiting for a core"},
        {"imbalance", "waiting for a late worker"},
        {"serial", "waiting for serial work"},
        {"off-cpu", "time off the CPU"},
    };
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strcmp(words[i][0], part) == 0)
            return words[i][1];
    return part;
}

static const char *describe_subject(const struct summary *summary,
                                    const struct difference *difference)
{
    if (!difference->procedure)
        return describe_account_part(difference->activity);
    const char *procedure =
        phrase_procedure_named(summary, difference->procedure, difference->file);
    if (difference->routine)
        return phrase(summary, "%s in %s", phrase_routine_named(summary, difference->routine),
                      procedure);
    return texts_equal(difference->activity, "compute")
               ? procedure
               : phrase(summary, "%s in %s", describe_account_part(difference->activity),
                        procedure);
}

static const char *describe_earlier_run(const struct summary *summary)
{
    return !summary->series                          ? "in the baseline"
           : summary->series->kind == SERIES_HISTORY ? "before"
                                                     : "under ideal scaling";
}

static struct finding_words describe_whole_run(const struct summary *summary,
                                               const struct finding *finding)
{
    const struct difference *difference = &finding->difference;
    bool grew = difference->now > difference->before;
    bool is_length = difference->kind == DIFF_LENGTH;
    const char *(*format_cost)(const struct summary *, double) =
        is_length ? phrase_duration : phrase_amount;
    const char *cause =
        !is_length ? ""
        : difference->part
            ? phrase(summary, " Most of the difference is %s, which went from %s to %s%s.",
                     describe_account_part(difference->part),
                     format_cost(summary, difference->part_before),
                     format_cost(summary, difference->part_now), phrase_on_worker(summary, NO_ID))
            : " The difference is spread over many procedures.";
    return (struct finding_words){
        finding->kind == FINDING_SCALING ? "The run does not scale"
        : !is_length ? phrase(summary, "The run needs more %s", phrase_metric(summary))
        : !summary->is_time_like
            ? phrase(summary, "The run has %s %s", grew ? "more" : "less", phrase_metric(summary))
        : grew ? "The run got slower"
               : "The run got faster",
        .text =
            phrase(summary, "%s %s, against %s %s.%s",
                   is_length                        ? "The run takes"
                   : difference->kind == DIFF_TOTAL ? "All threads together take"
                                                    : "The longest worker takes",
                   format_cost(summary, difference->now), format_cost(summary, difference->before),
                   describe_earlier_run(summary), cause)};
}

struct finding_words describe_difference(const struct summary *summary,
                                         const struct finding *finding)
{
    const struct difference *difference = &finding->difference;
    if (difference->kind != DIFF_ROW)
        return describe_whole_run(summary, finding);
    const char *subject = describe_subject(summary, difference);
    const char *per_worker = summary->workers < 2        ? ""
                             : difference->is_per_worker ? " per worker"
                                                         : " over all workers";
    struct finding_words words = {.name = difference->procedure};
    const char *opening = phrase(summary, "The cost of %s%s is %s%s", subject,
                                 phrase_place(summary, " at ", finding->place),
                                 amount_or_nothing(summary, difference->now), per_worker);
    if (finding->kind == FINDING_SCALING) {
        const struct series *series = summary->series;
        words.headline = phrase(summary, "Poor scaling in %s", subject);
        words.text =
            phrase(summary, "%s on %u workers, and %s on %u%s.", opening,
                   array_last(&series->runs).workers, amount_or_nothing(summary, difference->first),
                   series->runs.items->workers,
                   series->kind == SERIES_STRONG && difference->first > 0
                       ? phrase(summary, "; ideal would be %s",
                                amount_or_nothing(summary, difference->before))
                       : "");
        words.advice = "Look at how its cost depends on the number of workers.";
        return words;
    }
    bool grew = difference->now > difference->before;
    words.headline = phrase(summary, "The cost of %s %s", subject, grew ? "grew" : "fell");
    if (!summary->series)
        words.text = phrase(summary, "%s, against %s in the baseline: %s %s.", opening,
                            amount_or_nothing(summary, difference->before),
                            phrase_amount(summary, fabs(difference->now - difference->before)),
                            grew ? "more" : "less");
    else if (difference->step_label)
        words.text =
            phrase(summary, "%s. It %s in %s, from %s to %s.", opening, grew ? "grew" : "fell",
                   difference->step_label, amount_or_nothing(summary, difference->before_step),
                   amount_or_nothing(summary, difference->after_step));
    else
        words.text = phrase(summary, "%s. It %s over several runs, from %s in %s.", opening,
                            grew ? "grew" : "fell", amount_or_nothing(summary, difference->first),
                            summary->series->runs.items->label);
    words.advice = grew ? "Look at what changed in it, or in how often it is called." : NULL;
    return words;
}

struct finding_words describe_scaling_limit(const struct summary *summary,
                                            const struct finding *finding)
{
    const struct scaling_limit *limit = &finding->limit;
    const struct run_figures *first = summary->runs.items;
    const struct run_figures *last = &array_last(&summary->runs);
    if (limit->growth_of_calls > 0)
        return (struct finding_words){
            "The larger runs may take more steps",
            phrase(summary,
                   "The run on %u workers is %.2f times as long as on %u, but a worker calls most "
                   "procedures at least %.2f times as often. "
                   "If it takes more steps, each of them is only %.2f times as long.",
                   last->workers, 1 / last->efficiency, first->workers, limit->growth_of_calls,
                   1 / last->efficiency / limit->growth_of_calls),
            .advice = "Compare runs that take the same number of steps."};
    const struct run_figures *run = &first[limit->position];
    return (struct finding_words){
        phrase(summary, "More workers no longer help at %u", run->workers),
        limit->enough_workers
            ? phrase(summary, "The run on %u workers is hardly faster, if at all, than that on %u.",
                     run->workers, limit->enough_workers)
            : phrase(summary,
                     "The run on %u workers is %.2f times as long as ideal scaling from %u would "
                     "make it.",
                     run->workers, 1 / run->efficiency, first->workers),
        .advice = "Use fewer workers, or fix the other findings first."};
}
