#include "findings/phrase.h"

#include "base/names.h"
#include "base/path.h"
#include "base/scan.h"
#include "model/metric.h"
#include "model/profile.h"
#include "present/number.h"
#include "present/shorten.h"
#include "view/source.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 44 };

const char *phrase(struct inquiry *inquiry, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_text_list(format, arguments);
    va_end(arguments);
    struct names *strings = &inquiry->summary->strings;
    const char *kept = names_text(strings, names_add(strings, text, strlen(text)));
    free(text);
    return kept;
}

const char *phrase_metric(struct inquiry *inquiry)
{
    char *name = metric_name_without_unit(inquiry->survey->metric);
    size_t size = strlen(name) - (ends_with(name, ":Sum") ? strlen(":Sum") : 0);
    const char *kept = phrase(inquiry, "%.*s", (int)size, name);
    free(name);
    return kept;
}

const char *phrase_amount(struct inquiry *inquiry, double cost)
{
    const struct metric *metric = inquiry->survey->metric;
    if (number_has_scaled_unit(metric))
        return phrase(inquiry, "%s", number_with_digits(cost, metric->unit, 3).text);
    return phrase(inquiry, "%s %s",
                  number_with_digits(cost < 10 ? cost : round(cost), NULL, 3).text,
                  phrase_metric(inquiry));
}

const char *phrase_mean(struct inquiry *inquiry, double cost)
{
    return phrase(inquiry, "%s%s", phrase_amount(inquiry, cost),
                  inquiry->survey->workers > 1 ? " per worker" : "");
}

const char *phrase_percent(struct inquiry *inquiry, double fraction)
{
    const double rounding = 1e-9;
    double percent = round(100 * fraction);
    percent = percent == 100 && fraction < 1 - rounding ? 99 : percent;
    return percent == 0 && fraction > rounding ? "under 1%" : phrase(inquiry, "%.0f%%", percent);
}

const char *phrase_name_in(struct inquiry *inquiry, const struct profile *profile,
                           uint32_t procedure)
{
    const struct procedure *own = &profile->procedures.items[procedure];
    char *name =
        shorten_clip(shorten_name(profile_text(profile, own->name),
                                  profile_text(profile, own->place.file), LONGEST_NAME, ".."),
                     2 * LONGEST_NAME, "..");
    const char *kept = phrase(inquiry, "%s", name);
    free(name);
    return kept;
}

const char *phrase_name(struct inquiry *inquiry, uint32_t procedure)
{
    return phrase_name_in(inquiry, inquiry->survey->run->profile, procedure);
}

const char *phrase_place(struct inquiry *inquiry, const char *before, struct place place)
{
    const char *file = profile_text(inquiry->survey->run->profile, place.file);
    return place.line && source_is_named(file)
               ? phrase(inquiry, "%s%s:%u", before, path_base(file), place.line)
               : "";
}
