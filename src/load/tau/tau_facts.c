#include "load/tau/tau_facts.h"

#include "base/index.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/scan.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void tau_add_attribute(struct tau_facts *facts, const char *name, const char *value)
{
    struct tau_attribute added = {profile_intern(facts->profile, name), .is_numeric = true,
                                  .min = INFINITY, .max = -INFINITY};
    size_t old_count = facts->attributes.count;
    uint32_t at = index_intern(&facts->attribute_index, &facts->attributes, &added, first_value);
    struct tau_attribute *attribute = &facts->attributes.items[at];
    if (at == old_count)
        attribute->first_value = profile_intern(facts->profile, value);
    attribute->varies |= strcmp(value, profile_text(facts->profile, attribute->first_value)) != 0;

    double number = 0;
    attribute->is_numeric &= scan_real(&value, &number) && !*value;
    attribute->min = fmin(attribute->min, number);
    attribute->max = fmax(attribute->max, number);
}

bool tau_scan_user_event(const char **at, struct tau_user_event *event)
{
    double *numbers[] = {&event->count, &event->max, &event->min, &event->mean,
                         &event->sum_of_squares};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        char *end;
        *numbers[i] = strtod(*at, &end);
        if (end == *at)
            return false;
        *at = end;
    }
    return true;
}

void tau_add_user_event(struct tau_facts *facts, struct tau_user_event event)
{
    if (!isfinite(event.count) || event.count <= 0)
        return;
    size_t old_count = facts->events.count;
    uint32_t at = index_lookup(&facts->event_index, facts->events.items, sizeof event, &event.name,
                               sizeof event.name, (uint32_t)old_count);
    if (at == old_count) {
        array_push(&facts->events, event);
        return;
    }
    struct tau_user_event *sum = &facts->events.items[at];
    sum->mean = (sum->mean * sum->count + event.mean * event.count) / (sum->count + event.count);
    sum->count += event.count;
    sum->sum_of_squares += event.sum_of_squares;
    sum->max = fmax(sum->max, event.max);
    sum->min = fmin(sum->min, event.min);
}

static void commit_event(struct profile *profile, const struct tau_user_event *event)
{
    const char *name = profile_text(profile, event->name);
    /* KTAU's counters only count, so they have no minimum, mean or maximum. */
    if (starts_with(name, "Event_") && ends_with(name, "()")) {
        profile_add_fact(profile, "User events", name, "count %.16g", event->count);
        return;
    }
    double variance = event->sum_of_squares / event->count - event->mean * event->mean;
    profile_add_fact(profile, "User events", name,
                     "count %.16g, min %.10g, mean %.10g, max %.10g, deviation %.6g", event->count,
                     event->min, event->mean, event->max, variance < 0 ? 0 : sqrt(variance));
}

static void commit_attribute(struct profile *profile, const struct tau_attribute *attribute)
{
    const char *name = profile_text(profile, attribute->name);
    const char *value = profile_text(profile, attribute->first_value);
    if (attribute->varies && attribute->is_numeric)
        profile_add_fact(profile, "Metadata", name, "%.16g to %.16g", attribute->min,
                         attribute->max);
    else
        profile_add_fact(profile, "Metadata", name, "%s%s", value,
                         attribute->varies ? " (and others)" : "");
    if (strcmp(name, "Executable") == 0 && *path_basename(value))
        profile->title = path_basename(value);
}

void tau_commit_facts(const struct tau_facts *facts)
{
    array_each (event, &facts->events)
        commit_event(facts->profile, event);
    array_each (attribute, &facts->attributes)
        commit_attribute(facts->profile, attribute);
}

void tau_facts_free(struct tau_facts *facts)
{
    array_free(&facts->attributes);
    array_free(&facts->events);
    index_free(&facts->attribute_index);
    index_free(&facts->event_index);
}
