#include "present/summary_words.h"

#include "analysis/thresholds.h"
#include "base/array.h"
#include "base/memory.h"
#include "classify/events.h"
#include "present/number.h"
#include "present/palette.h"
#include "present/phrases.h"
#include "present/wording.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *describe_length(const struct summary *summary)
{
    if (summary->run_length.is_elapsed)
        return phrase_duration(summary, summary->length);
    const char *length = phrase_amount(summary, summary->length);
    enum event_meaning meaning = event_meaning(&summary->metric);
    /* The longest worker's wall time is the run's length, so it needs no qualifier. */
    if (meaning == MEANS_WALL_TIME && number_has_scaled_unit(&summary->metric) &&
        !summary->run_length.is_mean)
        return length;
    const char *metric = phrase_metric(summary);
    bool is_self_evident = strcasecmp(metric, "time") == 0 || strstr(length, metric);
    metric = event_plain_name(meaning) ? event_plain_name(meaning) : metric;
    return phrase(summary, "%s%s%s%s", length, is_self_evident ? "" : " of ",
                  is_self_evident ? "" : metric,
                  summary->workers < 2          ? ""
                  : summary->run_length.is_mean ? " on average"
                                                : " at most");
}

const char *summary_run_size(const struct summary *summary)
{
    if (!summary->metric.name)
        return "no metrics";
    if (summary->length == 0)
        return "nothing measured";
    const char *text = describe_length(summary);
    char *helpers = wording_of_helpers(summary->helpers);
    if (summary->workers > 1 || *helpers)
        text = phrase(summary, "%u worker%s, %s%s%s", summary->workers,
                      summary->workers > 1 ? "s" : "", text, *helpers ? "; " : "", helpers);
    free(helpers);
    return summary->series ? phrase(summary, "the last run has %s", text) : text;
}

const char *summary_comparison(const struct summary *summary)
{
    const struct verdict *verdict = &summary->verdict;
    if (summary->runs.count && summary->series->kind != SERIES_HISTORY &&
        isfinite(array_last(&summary->runs).efficiency))
        return phrase(summary, "; efficiency %s",
                      number_whole_percent(array_last(&summary->runs).efficiency).text);
    if (summary->series || verdict->kind == NOTHING_TO_COMPARE || verdict->kind == LACKS_METRIC)
        return "";
    return phrase(summary, "; the baseline took %s%s", phrase_duration(summary, verdict->before),
                  verdict->kind == WITHIN_NOISE ? ", which is within the noise" : "");
}

shown_part_list summary_parts(const struct summary *summary)
{
    static const char *const labels[][2] = {{"memory", "allocation"},
                                            {"cores", "no core"},
                                            {"io", "I/O"},
                                            {"gpu", "GPU"},
                                            {"off-cpu", "off the CPU"}};
    const double rounds_to_zero = 0.0005;
    shown_part_list parts = {0};
    array_each (part, &summary->account) {
        struct shown_part shown = {part->name, part->share, palette_account_colour(part->name),
                                   NULL};
        for (size_t i = 0; i < COUNT_OF(labels); i++)
            shown.name = strcmp(part->name, labels[i][0]) == 0 ? labels[i][1] : shown.name;
        if (strcmp(part->name, "off-cpu") == 0 && !summary->is_cpu_time)
            shown.name = "not recorded";
        shown.long_name = strcmp(part->name, "imbalance") == 0 ? "waiting for late workers"
                          : strcmp(part->name, "serial") == 0  ? "waiting for serial work"
                          : strcmp(part->name, "gpu") == 0     ? "calls to the GPU"
                                                               : shown.name;
        /* It is no use to say that a metric such as bytes is all "compute". */
        bool is_all_compute = !summary->is_time_like && part->share > 1 - rounds_to_zero &&
                              strcmp(part->name, "compute") == 0;
        if (fabs(part->share) >= rounds_to_zero && !is_all_compute)
            array_push(&parts, shown);
    }
    return parts;
}

share_list summary_efficiencies(const struct summary *summary)
{
    const struct named_share all[] = {
        {"load balance", .share = summary->efficiency.load_balance},
        {"communication efficiency", .share = summary->efficiency.communication},
        {"use of the CPU", .share = summary->efficiency.cpu_use},
        {"parallel efficiency", .share = summary->efficiency.parallel},
    };
    share_list known = {0};
    for (size_t i = 0; !isnan(summary->efficiency.load_balance) && i < COUNT_OF(all); i++)
        if (!isnan(all[i].share))
            array_push(&known, all[i]);
    return known;
}

const char *summary_efficiency_line(const struct summary *summary)
{
    share_list efficiencies = summary_efficiencies(summary);
    const char *line = NULL;
    array_each (each, &efficiencies)
        line = phrase(summary, "%s%s%s %s", line ? line : "", line ? ", " : "", each->name,
                      number_whole_percent(each->share).text);
    array_free(&efficiencies);
    return line ? phrase(summary, "%c%s.", toupper(*line), line + 1) : NULL;
}

const char *summary_no_findings_text(const struct summary *summary)
{
    return summary->metric.name ? "Nothing stands out: no procedure and no kind of waste is surely "
                                  "over 5% of the run."
                                : "There is nothing to sum up.";
}

const char *summary_forecast(const struct summary *summary)
{
    const struct forecast *forecast = summary->forecast;
    /* If workers share cores, the result depends on whether new workers get cores of their own. */
    bool is_crowded = false;
    array_each (finding, &summary->findings)
        is_crowded |= finding->kind == FINDING_CORES;
    if (!forecast->workers || summary->hang.groups.count || is_crowded || summary->series)
        return NULL;
    if (forecast[FORECASTS - 1].length > (1 - NEGLIGIBLE) * summary->length)
        return "With nothing else changed, more workers would not make the run shorter.";
    return phrase(summary,
                  "With nothing else changed, the run would take at best %s on %u workers, %s on "
                  "%u and %s on %u.",
                  phrase_duration(summary, forecast[0].length), forecast[0].workers,
                  phrase_duration(summary, forecast[1].length), forecast[1].workers,
                  phrase_duration(summary, forecast[2].length), forecast[2].workers);
}

static const char *describe_verdict(const struct summary *summary)
{
    const struct verdict *verdict = &summary->verdict;
    if (summary->series && summary->series->kind != SERIES_HISTORY && verdict->kind != LACKS_METRIC)
        return verdict->noise_note;
    if (verdict->kind == LACKS_METRIC)
        return phrase(summary, "An earlier run has no %s to compare with.", phrase_metric(summary));
    const char *total = verdict->total_now > verdict->total_before
                            ? phrase(summary, " All threads together take %s, against %s.",
                                     phrase_amount(summary, verdict->total_now),
                                     phrase_amount(summary, verdict->total_before))
                            : "";
    return phrase(summary, "The run takes %s, against %s %s%s.%s %s",
                  phrase_duration(summary, verdict->now), phrase_duration(summary, verdict->before),
                  summary->series ? "before" : "in the baseline",
                  verdict->kind == WITHIN_NOISE ? ", which is within the noise" : "", total,
                  verdict->noise_note);
}

text_list summary_notes(const struct summary *summary)
{
    const struct profile *profile = summary->profile;
    text_list notes = {0};
    if (summary->verdict.kind != NOTHING_TO_COMPARE)
        array_push(&notes, describe_verdict(summary));
    if (summary->negative_sum > 0)
        array_push(&notes,
                   phrase(summary,
                          "Costs have both signs, as in a difference of two profiles: %s is added "
                          "and %s taken away. A hot spot's share is of both together.",
                          phrase_amount(summary, summary->positive_sum),
                          phrase_amount(summary, summary->negative_sum)));
    if (profile->summary_caveat)
        array_push(&notes, profile->summary_caveat);
    if (summary->may_skip_callers)
        array_push(&notes, phrase(summary,
                                  "Frame pointers can skip the procedure that calls a library, so "
                                  "that its caller is named instead. To be sure: %s.",
                                  profile->remedies.whole_stacks));
    if (summary->has_estimates)
        array_push(&notes,
                   "A call graph has no whole stacks, so activities and callers are estimates.");
    if (summary->lacks_ranks)
        array_push(
            &notes,
            "Without values for single ranks, waiting for uneven work looks like communication.");
    if (profile->why_no_calls)
        array_push(&notes, profile->why_no_calls);
    return notes;
}
