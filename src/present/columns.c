#include "present/columns.h"

#include "base/array.h"
#include "base/memory.h"
#include "classify/events.h"
#include "classify/words.h"
#include "model/metric.h"
#include "model/values.h"
#include "study/study.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEFAULT_METRICS = 12, METRICS_BEFORE_CALLS = 3 };

static void add_once(id_list *list, uint32_t id)
{
    if (id_list_find(list, id) == list->count)
        array_push(list, id);
}

bool columns_sides_are_alike(const struct study *study)
{
    return study_profile(study)->why_no_calls && !study->runs[THIS_RUN].roots_overlap;
}

/* Adds the metric, and its change, baseline and statistics over threads if the study has them. */
static void add_with_statistics(const struct study *study, id_list *list, uint32_t metric)
{
    static const struct metric_info by_interest[] = {
        {.statistic = STATISTIC_CHANGE},    {.run = BASELINE},
        {.statistic = STATISTIC_IMBALANCE}, {.statistic = STATISTIC_MAXIMUM},
        {.statistic = STATISTIC_MEAN},      {.statistic = STATISTIC_MINIMUM}};
    add_once(list, metric);
    for (size_t i = 0; i < COUNT_OF(by_interest); i++)
        array_each (at, &study->listed) {
            struct metric_info info = study->infos.items[*at];
            if (info.base == metric && info.run == by_interest[i].run &&
                info.statistic == by_interest[i].statistic)
                add_once(list, *at);
        }
}

static void add_series(const struct study *study, id_list *list)
{
    array_push(list, study->loss);
    for (uint32_t position = 0; position < study->run_count; position++)
        array_push(list, study->first_series_metric + position);
}

/* Returns HPCToolkit's statistic at the end of a name, such as ":Sum", or the "" at its end. */
static const char *statistic_suffix(const char *name)
{
    const char *colon = strrchr(name, ':');
    return colon && words_match("Sum Mean Min Max StdDev CfVar", colon + 1) ? colon
                                                                            : name + strlen(name);
}

/* Adds the profile's visible metrics that have a cost: either the additive ones or the others. */
static void add_measured(const struct study *study, id_list *list, bool is_additive)
{
    array_each (at, &study->listed) {
        const struct metric *metric = &study->metrics.items[*at];
        struct metric_info info = study->infos.items[*at];
        /* The minimum, the mean and the maximum are easier to read than a deviation. */
        bool is_deviation = study->settings.prefers_time &&
                            words_match(":StdDev :CfVar", statistic_suffix(metric->name));
        bool shown = !is_deviation && (!metric->hidden[INCLUSIVE] || !metric->hidden[EXCLUSIVE]);
        if (info.source == FROM_PROFILE && info.adds_up == is_additive && shown &&
            fabs(study->totals[column_index(*at, INCLUSIVE)]) > 0 &&
            list->count < MAX_DEFAULT_METRICS)
            add_once(list, *at);
    }
}

/* Built-in formulas are more informative than their operands, so they are placed right after the
 * metrics that the user asked for. */
static void add_built_in_formulas(const struct study *study, id_list *list)
{
    size_t position = 1;
    while (position < list->count &&
           study->infos.items[list->items[position]].source != FROM_PROFILE)
        position++;
    array_each (at, &study->listed) {
        if (study->infos.items[*at].source != FROM_BUILT_IN ||
            study->metrics.items[*at].hidden[INCLUSIVE] || id_list_find(list, *at) < list->count)
            continue;
        array_push(list, *at);
        memmove(list->items + position + 1, list->items + position,
                (list->count - 1 - position) * sizeof *list->items);
        list->items[position++] = *at;
    }
}

id_list columns_default_metrics(const struct study *study, uint32_t sort_metric)
{
    id_list list = {0};
    if (sort_metric == NO_ID)
        return list;
    if (!statistic_is_of_series(study->infos.items[sort_metric].statistic))
        array_push(&list, sort_metric);
    if (study->loss != NO_ID)
        add_series(study, &list);
    else
        add_with_statistics(study, &list, study->infos.items[sort_metric].base);
    if (study->first_spread_metric != NO_ID)
        add_with_statistics(study, &list, study->infos.items[study->first_spread_metric].base);
    array_each (at, &study->listed)
        if (study->infos.items[*at].source == FROM_USER &&
            (study->loss == NO_ID || *at != study->infos.items[study->loss].base))
            add_with_statistics(study, &list, *at);
    if (study->loss != NO_ID)
        return list;
    /* Additive metrics come before ratios, except in a profile without call stacks. There, only
     * the ratios can explain a cost. */
    add_measured(study, &list, !columns_sides_are_alike(study));
    add_measured(study, &list, columns_sides_are_alike(study));
    if (study->settings.prefers_time)
        add_built_in_formulas(study, &list);
    return list;
}

static bool has_calls(const struct study *study)
{
    /* A series has only its last run's calls, which would be mistaken for those of all runs. */
    return !study->settings.series &&
           study->runs[THIS_RUN].shape->counts_calls(study_profile(study));
}

/* A side that the profile hides is still shown if the metric has no other side to show. */
static bool shows_side(const struct study *study, uint32_t id, enum side side)
{
    const struct metric *metric = &study->metrics.items[id];
    bool other_shows = !metric->lacks_side[!side] && !metric->hidden[!side];
    return !metric->lacks_side[side] && !(metric->hidden[side] && other_shows);
}

/* Whether the second and third metrics add up to the first. Those two are then more useful than the
 * first one's other side. */
static bool first_is_sum_of_next(const struct study *study, const id_list *metrics)
{
    if (metrics->count < 3)
        return false;
    double totals[3];
    for (size_t i = 0; i < COUNT_OF(totals); i++)
        totals[i] = study->totals[column_index(metrics->items[i], INCLUSIVE)];
    return fabs(totals[0] - totals[1] - totals[2]) < 1e-9 * totals[0];
}

id_list columns_arrange(const struct study *study, const id_list *metrics, enum side first_side)
{
    id_list columns = {0};
    bool sides_differ = !columns_sides_are_alike(study);
    size_t measured = 0;
    array_each (at, metrics) {
        measured += study->infos.items[*at].source == FROM_PROFILE;
        if (measured == METRICS_BEFORE_CALLS + 1 && has_calls(study))
            add_once(&columns, CALLS_COLUMN);
        /* The view is sorted by the first metric, so its `first_side` is shown even if the profile
         * hides it. */
        bool shows_first_side = at == metrics->items
                                    ? !study->metrics.items[*at].lacks_side[first_side]
                                    : shows_side(study, *at, first_side);
        add_once(&columns, column_index(*at, shows_first_side ? first_side : !first_side));
        bool is_last_of_its_base = at + 1 == metrics->items + metrics->count ||
                                   study->infos.items[at[1]].base != study->infos.items[*at].base;
        if (at == metrics->items && is_last_of_its_base && sides_differ &&
            !first_is_sum_of_next(study, metrics) && shows_side(study, *at, !first_side))
            add_once(&columns, column_index(*at, !first_side));
    }
    if (has_calls(study))
        add_once(&columns, CALLS_COLUMN);
    array_each (at, metrics)
        if (sides_differ && shows_side(study, *at, !first_side))
            add_once(&columns, column_index(*at, !first_side));
    return columns;
}

id_list columns_by_metric(const struct study *study, const id_list *metrics, enum side first_side)
{
    id_list arranged = columns_arrange(study, metrics, first_side);
    id_list columns = {0};
    array_each (first, &arranged) {
        if (*first == CALLS_COLUMN)
            continue;
        uint32_t base_metric = study->infos.items[column_metric(*first)].base;
        array_each (other, &arranged)
            if (*other != CALLS_COLUMN &&
                study->infos.items[column_metric(*other)].base == base_metric)
                add_once(&columns, *other);
        if (has_calls(study))
            add_once(&columns, CALLS_COLUMN);
    }
    if (has_calls(study))
        add_once(&columns, CALLS_COLUMN);
    array_free(&arranged);
    return columns;
}

/* Whether no other metric would get the same plain heading. */
static bool has_unique_meaning(const struct study *study, uint32_t metric)
{
    const struct metric *wanted = &study->metrics.items[metric];
    array_each (at, &study->listed) {
        const struct metric *other = &study->metrics.items[*at];
        if (*at != metric && study->infos.items[*at].source == FROM_PROFILE &&
            strcmp(statistic_suffix(other->name), statistic_suffix(wanted->name)) == 0 &&
            event_meaning(other) == event_meaning(wanted))
            return false;
    }
    return true;
}

char *column_heading(const struct study *study, uint32_t metric)
{
    const struct metric *wanted = &study->metrics.items[metric];
    char *name = metric_name_without_unit(wanted);
    if (study->infos.items[metric].source != FROM_PROFILE)
        return name;
    const char *statistic = statistic_suffix(name);
    bool is_already_plain = !name[strspn(name, "abcdefghijklmnopqrstuvwxyz ")];
    const char *plain_name = is_already_plain ? NULL : event_plain_name(event_meaning(wanted));
    plain_name = plain_name && has_unique_meaning(study, metric) ? plain_name : NULL;
    bool names_statistic = *statistic && strcmp(statistic, ":Sum") != 0;
    char *heading =
        format_text("%.*s%s%s", plain_name ? (int)strlen(plain_name) : (int)(statistic - name),
                    plain_name ? plain_name : name, names_statistic ? " " : "",
                    names_statistic ? statistic + 1 : "");
    for (char *at = names_statistic ? strrchr(heading, ' ') : NULL; at && *at; at++)
        *at = (char)tolower(*at);
    free(name);
    return heading;
}

const char *column_side_name(uint32_t column)
{
    return column == CALLS_COLUMN             ? "calls"
           : column_side(column) == INCLUSIVE ? "inclusive"
                                              : "exclusive";
}
