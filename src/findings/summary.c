#include "findings/summary.h"

#include "base/array.h"
#include "base/error.h"
#include "base/index.h"
#include "base/memory.h"
#include "base/text.h"
#include "classify/classifier.h"
#include "findings/course.h"
#include "findings/inquiry.h"
#include "findings/phrase.h"
#include "findings/rules/blind_spots.h"
#include "findings/rules/calls.h"
#include "findings/rules/change.h"
#include "findings/rules/gpu.h"
#include "findings/rules/hotspot.h"
#include "findings/rules/imbalance.h"
#include "findings/rules/overhead.h"
#include "findings/rules/recording.h"
#include "findings/rules/scaling.h"
#include "findings/rules/serial.h"
#include "findings/rules/signed_costs.h"
#include "findings/rules/sleep.h"
#include "findings/rules/stored_imbalance.h"
#include "findings/rules/turns.h"
#include "findings/survey.h"
#include "present/wording.h"
#include "study/study.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const struct finding_words finding_words[FINDING_KINDS] = {
    [FINDING_IMBALANCE] = {"imbalance", "Imbalance"},
    [FINDING_SERIAL] = {"serial", "Serial"},
    [FINDING_COMMUNICATION] = {"communication", "Messages"},
    [FINDING_THREADING] = {"threading", "Threading"},
    [FINDING_GPU] = {"gpu", "GPU"},
    [FINDING_IO] = {"io", "I/O"},
    [FINDING_MEMORY] = {"memory", "Memory"},
    [FINDING_IDLE] = {"idle", "Idle"},
    [FINDING_CALLS] = {"calls", "Calls"},
    [FINDING_HOTSPOT] = {"hotspot", "Hot spot"},
    [FINDING_REGRESSION] = {"regression", "Worse"},
    [FINDING_IMPROVEMENT] = {"improvement", "Better"},
    [FINDING_SCALING] = {"scaling", "Scaling"},
    [FINDING_RECORDING] = {"recording", "Recording"},
};

/* A cause comes before its symptoms: each rule leaves less waiting for the next to explain. */
static const struct rule {
    void (*find)(struct inquiry *inquiry);
    bool runs_without_cost;
} rules[] = {
    {recording_find, .runs_without_cost = true},
    {change_find, false},
    {scaling_find, false},
    {turns_find, false},
    {serial_find, false},
    {imbalance_find, false},
    {stored_imbalance_find, false},
    {course_find, false},
    {overhead_find, false},
    {sleep_find, false},
    {gpu_find, false},
    {calls_find, false},
    {hotspot_find, false},
    {signed_costs_find, .runs_without_cost = true},
    {blind_spots_find, .runs_without_cost = true},
};

/* The request's, or the one that this is about, if it was measured and adds up; else NO_ID. */
static uint32_t asked_metric(const struct request *request, const struct study *study)
{
    uint32_t metric = request->metric ? study_find_metric(study, request->metric) : NO_ID;
    metric = metric == NO_ID ? NO_ID : study->roles.items[metric].of;
    return metric < study_profile(study)->metrics.count && study->roles.items[metric].adds_up
               ? metric
               : NO_ID;
}

struct request summary_request(const struct request *request, const struct study *study)
{
    uint32_t metric = asked_metric(request, study);
    struct request bare = {study_settings_copy(&request->study),
                           .metric = metric == NO_ID ? NULL : study->metrics.items[metric].name};
    bare.study.derive.count = 0;
    bare.study.imbalance = NULL;
    bare.study.per = PER_WORKER;
    bare.study.leads_with_time = true;
    if (texts_equal(bare.study.reduction.own_code, ""))
        bare.study.reduction.own_code = NULL;
    return bare;
}

/* Hiding MPI must not hide that the run waits in it, so nothing is hidden here. What the user has
 * hidden is only never named. */
static struct study *open_study(const struct request *request, const profile_list *profiles,
                                const struct study *earlier, const struct progress *progress,
                                struct error *error)
{
    struct study_settings settings = request->study;
    settings.reduction = (struct reduction_rules){0};
    settings.followed = request->metric;
    struct study *study = study_new(profiles, &settings, earlier, progress, error);
    if (!study)
        return NULL;
    study->context.rules.own_code = request->study.reduction.own_code;
    study->context.rules.hidden = request->study.reduction.hide;
    study->context.rules.collapsed = request->study.reduction.collapse;
    if (asked_metric(request, study) != NO_ID)
        study->runs[THIS_RUN].ledger_metric = asked_metric(request, study);
    return study;
}

static int by_cost(const void *left, const void *right)
{
    const struct activity_share *a = left;
    const struct activity_share *b = right;
    return a->cost != b->cost ? ORDER(b->cost, a->cost) : strcmp(a->name, b->name);
}

static void list_activities(struct summary *summary, const struct survey *survey)
{
    const struct classifier *classifier = survey->ledger->classifier;
    for (uint32_t activity = 0; activity < classifier_count_activities(classifier); activity++) {
        double cost = survey->activities[activity];
        if (cost != 0 && survey->total != 0)
            array_push(&summary->activities,
                       (struct activity_share){classifier_activity_name(classifier, activity), cost,
                                               cost / survey->total});
    }
    array_sort(&summary->activities, by_cost);
}

static void find_efficiencies(struct summary *summary, const struct survey *survey)
{
    if (survey->lane_count < 2 || !(survey->length > 0) || !survey->measures_effort)
        return;
    struct extremes useful = survey_extremes(survey, survey->useful);
    summary->load_balance = useful.most > 0 ? useful.mean / useful.most : 1;
    summary->communication_efficiency = useful.most / survey->length;
}

static const char *word_extent(struct inquiry *inquiry)
{
    const struct survey *survey = inquiry->survey;
    const char *length = phrase_amount(inquiry, survey->length);
    bool is_self_evident = strcasecmp(phrase_metric(inquiry), "time") == 0;
    if (survey->length == 0)
        return "nothing measured";
    if (!is_self_evident && !strstr(length, phrase_metric(inquiry)))
        length = phrase(inquiry, "%s of %s", length, phrase_metric(inquiry));
    char *helpers = wording_of_helpers(survey->lanes.helpers);
    const char *extent = survey->workers < 2 && !*helpers
                             ? length
                             : phrase(inquiry, "%u worker%s, %s%s%s%s", survey->workers,
                                      survey->workers > 1 ? "s" : "", length,
                                      survey->workers < 2      ? ""
                                      : survey->length_is_mean ? " on average"
                                                               : " on the longest",
                                      *helpers ? "; " : "", helpers);
    free(helpers);
    return extent;
}

static int by_urgency(const void *left, const void *right)
{
    const struct finding *a = left;
    const struct finding *b = right;
    if (a->urgency != b->urgency)
        return ORDER(a->urgency, b->urgency);
    int shares = ORDER(isnan(b->share) ? 1 : b->share, isnan(a->share) ? 1 : a->share);
    return shares ? shares : strcmp(a->text, b->text);
}

/* A cause goes before all waste only if that waste is not far larger than what it explains. */
static void order_findings(struct summary *summary)
{
    double most_waste = 0;
    array_each (finding, &summary->findings)
        if (finding->urgency == IS_WASTE)
            most_waste = fmax(most_waste, finding->share);
    array_each (finding, &summary->findings)
        if (finding->urgency == IS_CAUSE && finding->share < most_waste / 2)
            finding->urgency = IS_WASTE;
    array_sort(&summary->findings, by_urgency);
}

static void inquire(struct summary *summary, struct study *study)
{
    struct survey survey = survey_of(&study->runs[THIS_RUN]);
    struct inquiry inquiry = {summary, study, &survey,
                              .serial = allocate(survey.lane_count, sizeof(double))};
    summary->metric = phrase(&inquiry, "%s", survey.metric->name);
    summary->unit = survey.metric->unit;
    summary->workers = survey.workers;
    summary->helpers = survey.lanes.helpers;
    summary->length = survey.length;
    summary->extent = word_extent(&inquiry);
    if (summary->series)
        summary->extent = phrase(&inquiry, "%s, the last run: %s",
                                 array_last(&summary->series->runs).label, summary->extent);
    list_activities(summary, &survey);
    find_efficiencies(summary, &survey);
    for (size_t i = 0; i < COUNT_OF(rules) && study_goes_on(study, "summing up", -1); i++)
        if (survey.length > 0 || rules[i].runs_without_cost)
            rules[i].find(&inquiry);
    order_findings(summary);
    free(inquiry.serial);
    map_free(&inquiry.serial_subjects);
    map_free(&inquiry.told_subjects);
    survey_free(&survey);
}

struct summary *summary_new(const struct request *request, const profile_list *profiles,
                            const struct study *earlier, const struct progress *progress,
                            struct error *error)
{
    struct request bare = summary_request(request, earlier);
    struct study *study = open_study(&bare, profiles, earlier, progress, error);
    struct summary *summary = allocate(1, sizeof *summary);
    *summary = (struct summary){profiles->items[THIS_RUN], .series = request->study.series,
                                .extent = "no metrics",    .workers = 1,
                                .load_balance = NAN,       .communication_efficiency = NAN};
    if (study && study->runs[THIS_RUN].ledger_metric != NO_ID)
        inquire(summary, study);
    if (study && failed(&study->trouble))
        *error = study->trouble;
    study_free(study);
    study_settings_free(&bare.study);
    if (!failed(error))
        return summary;
    summary_free(summary);
    return NULL;
}

void summary_free(struct summary *summary)
{
    if (!summary)
        return;
    array_free(&summary->activities);
    array_free(&summary->runs);
    array_free(&summary->findings);
    array_free(&summary->notes);
    names_free(&summary->strings);
    free(summary);
}
