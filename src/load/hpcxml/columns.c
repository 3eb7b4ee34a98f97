#include "load/hpcxml/columns.h"

#include "base/index.h"
#include "base/limits.h"
#include "base/scan.h"
#include "load/hpcxml/attributes.h"
#include "load/hpcxml/formulas.h"

#include <string.h>

enum show { SHOW_ON_REQUEST, SHOW_ALWAYS, SHOW_INCLUSIVE, SHOW_EXCLUSIVE, SHOW_NEVER };

enum side column_name_side(const char *name)
{
    return ends_with(name, " (I)") ? INCLUSIVE : ends_with(name, " (E)") ? EXCLUSIVE : BOTH_SIDES;
}

size_t column_name_stem_length(const char *name)
{
    return strlen(name) - (column_name_side(name) == BOTH_SIDES ? 0 : strlen(" (I)"));
}

enum side column_type_side(const struct xml_element *element)
{
    struct xml_text type = xml_attribute(element, "t");
    return xml_text_is(type, "inclusive")   ? INCLUSIVE
           : xml_text_is(type, "exclusive") ? EXCLUSIVE
                                            : BOTH_SIDES;
}

static bool read_kind(struct xml_text text, enum column_kind *kind)
{
    if (!text.at || xml_text_is(text, "raw"))
        *kind = COLUMN_RAW;
    else if (xml_text_is(text, "final"))
        *kind = COLUMN_FINAL;
    else if (xml_text_is(text, "derived-incr"))
        *kind = COLUMN_ACCUMULATOR;
    else if (xml_text_is(text, "derived") || xml_text_is(text, "formula"))
        *kind = COLUMN_COMPUTED;
    else
        return false;
    return true;
}

bool columns_add(struct columns *columns, struct profile *profile, struct xml *xml,
                 const struct xml_element *element)
{
    struct column column = {
        .partner = attribute_id_or(xml_attribute(element, "partner"), NO_NUMBER),
        .order = attribute_id_or(xml_attribute(element, "o"), NO_NUMBER),
        .show = attribute_id_or(xml_attribute(element, "show"), SHOW_ALWAYS),
        .name = attribute_text(profile, element, "n"),
        .description = attribute_text(profile, element, "md"),
        .side = column_type_side(element),
        .shows_percent = attribute_id_or(xml_attribute(element, "show-percent"), 1) != 0,
        .period = 1,
    };
    if (!attribute_require_id(xml, element, "i", &column.id))
        return false;
    if (id_table_get(&columns->by_id, column.id) != NO_ID)
        return attribute_fail(xml, element, "i", "unique");
    if (!column.name)
        return attribute_fail(xml, element, "n", "a name");
    if (!read_kind(xml_attribute(element, "v"), &column.kind))
        return attribute_fail(xml, element, "v", "a known kind of metric");
    if (columns->list.count == (size_t)SIDE_COUNT * LIMIT_METRICS)
        return xml_fail(xml, "past the limit of %d metrics", LIMIT_METRICS);

    uint32_t position = (uint32_t)columns->list.count;
    id_table_put(&columns->by_id, column.id, position);
    if (column.order != NO_NUMBER && id_table_get(&columns->by_order, column.order) == NO_ID)
        id_table_put(&columns->by_order, column.order, position);
    array_push(&columns->list, column);
    return true;
}

void columns_add_formula(struct columns *columns, struct profile *profile,
                         const struct xml_element *element)
{
    struct xml_text type = xml_attribute(element, "t");
    name_id *formulas = array_last(&columns->list).formulas;
    name_id formula = attribute_text(profile, element, "frm");
    if (xml_text_is(type, "combine"))
        formulas[FORMULA_COMBINE] = formula;
    else if (xml_text_is(type, "view"))
        formulas[FORMULA_VIEW] = formula;
    else if (!type.at || xml_text_is(type, "finalize"))
        formulas[FORMULA_FINALIZE] = formula;
}

bool columns_add_setting(struct columns *columns, struct xml *xml,
                         const struct xml_element *element)
{
    struct column *column = &array_last(&columns->list);
    struct xml_text name = xml_attribute(element, "n");
    struct xml_text value = xml_attribute(element, "v");
    if (xml_text_is(name, "units"))
        column->counts_events = xml_text_is(value, "events");
    if (xml_text_is(name, "period") && !attribute_real(value, &column->period))
        return attribute_fail(xml, element, "v", "a number");
    return true;
}

/* Decides a column's kind, side and factor. Removes a trailing " (I)" or " (E)" from its name,
 * unless it is a raw column that fills both sides. */
static void classify_column(struct column *column, struct profile *profile, bool is_flat)
{
    const char *name = profile_text(profile, column->name);
    if (column->kind == COLUMN_RAW && !is_flat) {
        column->side = BOTH_SIDES;
    } else if (column->kind != COLUMN_RAW || column->side != BOTH_SIDES) {
        if (column->side == BOTH_SIDES)
            column->side = column_name_side(name);
        column->name = profile_intern_bytes(profile, name, column_name_stem_length(name));
    }

    if (column->formulas[FORMULA_VIEW])
        column->kind = COLUMN_COMPUTED;
    else if (column->kind == COLUMN_RAW && is_flat)
        column->kind = COLUMN_FINAL;
    bool is_sampled = column->kind == COLUMN_RAW && !column->counts_events;
    column->factor = column->kind == COLUMN_COMPUTED ? 0 : is_sampled ? column->period : 1;
}

static const char *unit_from_name(struct profile *profile, const char *name)
{
    const char *open = memchr(name, '(', column_name_stem_length(name));
    const char *close = open ? strchr(open, ')') : NULL;
    /* A coefficient of variation has no unit. */
    if (!close || close == open + 1 || ends_with(name, ":CfVar"))
        return NULL;
    return profile_text(profile,
                        profile_intern_bytes(profile, open + 1, (size_t)(close - open - 1)));
}

/* Whether the metric has the column's name, and still lacks the side that the column holds. */
static bool completes_metric(const struct profile *profile, uint32_t metric,
                             const struct column *column)
{
    if (metric == NO_ID || column->side == BOTH_SIDES)
        return false;
    const struct metric *other = &profile->metrics.items[metric];
    return other->lacks_side[column->side] && other->name == profile_text(profile, column->name);
}

/* Returns the metric of an earlier column that holds this one's other side, or else a new
 * metric. */
static uint32_t find_or_add_metric(struct columns *columns, struct profile *profile,
                                   const struct column *column)
{
    uint32_t partner = id_table_get(&columns->by_id, column->partner);
    /* Only earlier columns have their metrics yet. */
    bool partner_has_metric = partner < column - columns->list.items;
    if (partner_has_metric &&
        completes_metric(profile, columns->list.items[partner].metric, column))
        return columns->list.items[partner].metric;
    uint32_t same_name = map_get(&columns->metric_by_name, column->name);
    if (completes_metric(profile, same_name, column))
        return same_name;

    const char *name = profile_text(profile, column->name);
    uint32_t metric =
        profile_add_metric(profile, (struct metric){.name = name,
                                                    .unit = unit_from_name(profile, name),
                                                    .lacks_side = {true, true},
                                                    .hidden = {true, true},
                                                    .internal = true});
    map_put(&columns->metric_by_name, column->name, metric);
    return metric;
}

static void update_metric(struct metric *metric, const struct profile *profile,
                          const struct column *column)
{
    for (enum side side = INCLUSIVE; side < SIDE_COUNT; side++) {
        if (!column_has_side(column, side))
            continue;
        metric->lacks_side[side] = false;
        metric->hidden[side] =
            column->show == SHOW_ON_REQUEST || column->show == SHOW_NEVER ||
            column->show == (side == INCLUSIVE ? SHOW_EXCLUSIVE : SHOW_INCLUSIVE);
    }
    /* ":num-src" counts the threads and ":accum2" sums their squares, only for use in formulas. */
    if (column->show != SHOW_NEVER && !ends_with(metric->name, ":num-src") &&
        !ends_with(metric->name, ":accum2"))
        metric->internal = false;
    /* A period of 1 says nothing: hpcrun writes it if it chose each sample's weight at run time. */
    if (column->period > 1)
        metric->period = column->period;
    if (!column->shows_percent)
        metric->no_percent = true;
    if (column->description && !metric->description)
        metric->description = profile_text(profile, column->description);
}

void columns_finish(struct columns *columns, struct profile *profile, bool is_flat)
{
    array_each (column, &columns->list) {
        classify_column(column, profile, is_flat);
        column->metric = find_or_add_metric(columns, profile, column);
        update_metric(&profile->metrics.items[column->metric], profile, column);
    }
    if (!profile_is_ok(profile))
        return;
    array_each (column, &columns->list)
        formulas_apply(columns, column, profile);
}

void columns_free(struct columns *columns)
{
    array_free(&columns->list);
    id_table_free(&columns->by_id);
    id_table_free(&columns->by_order);
    map_free(&columns->metric_by_name);
}
