/* Events as metrics: their units and descriptions, and those that are sums of others. */
#include "load/callgrind/events.h"

#include "base/array.h"
#include "base/index.h"
#include "base/memory.h"
#include "base/scan.h"
#include "load/callgrind/reader.h"
#include "load/formula.h"
#include "model/profile.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct metric known_events[] = {
    {"Ir", "instructions", .description = "instructions executed"},
    {"Dr", "reads", .description = "data reads"},
    {"Dw", "writes", .description = "data writes"},
    {"I1mr", "misses", .description = "instruction reads that miss the first-level cache"},
    {"D1mr", "misses", .description = "data reads that miss the first-level cache"},
    {"D1mw", "misses", .description = "data writes that miss the first-level cache"},
    {"ILmr", "misses", .description = "instruction reads that miss the last-level cache"},
    {"DLmr", "misses", .description = "data reads that miss the last-level cache"},
    {"DLmw", "misses", .description = "data writes that miss the last-level cache"},
    {"I2mr", "misses", .description = "instruction reads that miss the second-level cache"},
    {"D2mr", "misses", .description = "data reads that miss the second-level cache"},
    {"D2mw", "misses", .description = "data writes that miss the second-level cache"},
    {"Bc", "branches", .description = "conditional branches"},
    {"Bcm", "branches", .description = "mispredicted conditional branches"},
    {"Bi", "branches", .description = "indirect branches"},
    {"Bim", "branches", .description = "mispredicted indirect branches"},
    {"sysCount", "calls", .description = "system calls"},
    {"Memory_(bytes)", "bytes", .description = "memory allocated, less memory freed"},
};

uint32_t callgrind_metric(struct callgrind *callgrind, const char *name, size_t size)
{
    struct profile *profile = callgrind->profile;
    name_id id = profile_intern_bytes(profile, name, size);
    uint32_t number = map_get(&callgrind->metrics, id);
    if (number != NO_ID)
        return number;

    struct metric metric = {.name = profile_text(profile, id)};
    for (size_t i = 0; i < COUNT_OF(known_events); i++)
        if (strcmp(known_events[i].name, metric.name) == 0)
            metric = known_events[i];
    metric.is_net = starts_with(metric.name, "Memory"); /* Xdebug's memory event */
    number = profile_add_metric(profile, metric);
    map_put(&callgrind->metrics, id, number);
    if (strcmp(metric.name, "Ir") == 0)
        profile->default_metric = number;
    return number;
}

/* Returns the text before the first of the characters in `stops`, without the blanks around it. */
static const char *scan_until(struct profile *profile, const char **at, const char *stops)
{
    const char *start = skip_blanks(*at);
    size_t size = strcspn(start, stops);
    *at = start + size;
    return profile_text(profile, profile_intern_bytes(profile, start, trimmed_size(start, size)));
}

/* The text has the form NAME ["=" FORMULA] [":" DESCRIPTION]. */
void callgrind_note_event(struct callgrind *callgrind, const char *text)
{
    struct profile *profile = callgrind->profile;
    struct event_note note = {.name = scan_until(profile, &text, "=:")};
    if (scan_literal(&text, "="))
        note.formula = scan_until(profile, &text, ":");
    if (scan_literal(&text, ":"))
        note.description = scan_until(profile, &text, "");
    if (*note.name)
        array_push(&callgrind->notes, note);
}

static uint32_t find_metric(struct callgrind *callgrind, const char *name)
{
    return map_get(&callgrind->metrics, profile_intern(callgrind->profile, name));
}

/* Translates a term like "10 Dr" or "10 * Dr" into our formula syntax. */
static bool translate_term(struct callgrind *callgrind, const char **at, FILE *formula)
{
    uint64_t factor = 1;
    *at = skip_blanks(*at);
    if (scan_decimal(at, &factor)) {
        *at = skip_blanks(*at);
        scan_literal(at, "*");
    }
    uint32_t metric = find_metric(callgrind, scan_until(callgrind->profile, at, "+"));
    fprintf(formula, "+%" PRIu64 "*$%" PRIu32, factor, metric);
    return metric != NO_ID;
}

static uint32_t add_derived_metric(struct callgrind *callgrind, const struct event_note *note)
{
    char *formula;
    size_t size;
    FILE *stream = open_memstream(&formula, &size);
    if (!stream)
        out_of_memory();
    const char *at = note->formula;
    bool valid;
    do
        valid = translate_term(callgrind, &at, stream);
    while (valid && scan_literal(&at, "+"));
    if (fclose(stream) != 0)
        out_of_memory();

    struct metric metric = {.name = note->name, .description = note->formula};
    uint32_t number = valid ? add_formula_metric(callgrind->profile, metric, formula) : NO_ID;
    free(formula);
    if (number == NO_ID)
        profile_warn(callgrind->profile,
                     "the event %s is left out: %s is not a sum of known events", note->name,
                     note->formula);
    else
        map_put(&callgrind->metrics, profile_intern(callgrind->profile, note->name), number);
    return number;
}

/* Valgrind gives the unit of a time in its description, as in "sysTime (elapsed ms)". */
static void set_description(struct metric *metric, const char *description)
{
    static const char *const units[][2] = {{" ms)", "ms"}, {" us)", "us"}, {" ns)", "ns"}};
    metric->description = description;
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (ends_with(description, units[i][0]))
            metric->unit = units[i][1];
}

void callgrind_finish_events(struct callgrind *callgrind)
{
    array_each (note, &callgrind->notes) {
        uint32_t metric = find_metric(callgrind, note->name);
        if (metric == NO_ID && note->formula)
            metric = add_derived_metric(callgrind, note);
        if (metric != NO_ID && note->description)
            set_description(&callgrind->profile->metrics.items[metric], note->description);
    }
}
