#include "findings/phrase.h"

#include "base/array.h"
#include "base/names.h"
#include "base/path.h"
#include "base/scan.h"
#include "base/text.h"
#include "classify/events.h"
#include "classify/origin.h"
#include "classify/words.h"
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
    const struct metric *metric = inquiry->survey->metric;
    char *name = event_meaning(metric) == MEANS_UNKNOWN ? metric_name_without_unit(metric)
                                                        : event_bare_name(metric->name);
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
                  texts_equal(metric->unit, "samples") ? metric->unit : phrase_metric(inquiry));
}

const char *phrase_mean(struct inquiry *inquiry, double cost)
{
    return phrase(inquiry, "%s%s", phrase_amount(inquiry, cost),
                  inquiry->survey->workers > 1 ? " per worker" : "");
}

const char *phrase_shared(struct inquiry *inquiry, struct sharers sharers)
{
    if (sharers.single)
        return phrase(inquiry, "%s on %s alone", phrase_amount(inquiry, sharers.mean),
                      sharers.single);
    if (sharers.count == inquiry->survey->workers)
        return phrase_mean(inquiry, sharers.mean);
    return phrase(inquiry, "%s on %u of the %u", phrase_mean(inquiry, sharers.mean), sharers.count,
                  inquiry->survey->workers);
}

const char *phrase_percent(struct inquiry *inquiry, double fraction)
{
    return phrase(inquiry, "%s",
                  fraction > 0 && fraction < 0.005 ? "under 1%"
                                                   : number_whole_percent(fraction).text);
}

const char *phrase_part(struct inquiry *inquiry, double fraction)
{
    const char *percent = phrase_percent(inquiry, fraction);
    return phrase(inquiry, "%s of it", strcmp(percent, "100%") == 0 ? "All" : percent);
}

/* Without HPCToolkit's " [module]", and without the result and the language that TAU adds. */
static char *without_trappings(const char *name)
{
    const char *module = ends_with(name, "]") ? strstr(name, " [") : NULL;
    const char *end = module ? module : name + strlen(name);
    if (ends_with(name, ") C")) {
        const char *blank = memrchr(name, ' ', strcspn(name, "("));
        name = blank ? blank + 1 + strspn(blank + 1, "*") : name;
        end -= strlen(" C");
    }
    return format_text("%.*s", (int)(end - name), name);
}

const char *phrase_name_in(struct inquiry *inquiry, const struct profile *profile,
                           uint32_t procedure)
{
    const struct procedure *own = &profile->procedures.items[procedure];
    /* Clang gives every region the same name. */
    const char *file = profile_text(profile, own->place.file);
    if (starts_with(profile_text(profile, own->name), ".omp_outlined.") && source_is_named(file))
        return phrase(inquiry, "a parallel region of %s", path_base(file));
    char *bare = without_trappings(profile_text(profile, own->name));
    char *name = shorten_clip(shorten_name(bare, file, LONGEST_NAME, ".."), 2 * LONGEST_NAME, "..");
    const char *kept = phrase(inquiry, "%s", name);
    free(name);
    free(bare);
    return kept;
}

const char *phrase_name(struct inquiry *inquiry, uint32_t procedure)
{
    return phrase_name_in(inquiry, inquiry->survey->run->profile, procedure);
}

const char *phrase_doer(struct inquiry *inquiry, uint32_t procedure)
{
    const char *name = phrase_name(inquiry, procedure);
    char *bare = words_bare_name(name);
    bool is_main = origin_is_main(bare);
    free(bare);
    return is_main ? phrase(inquiry, "%s itself", name) : name;
}

const char *phrase_routine_in(struct inquiry *inquiry, const struct profile *profile,
                              uint32_t procedure)
{
    static const char *const plain_words[][2] = {
        {"*page_fault do_mem_abort", "page faults"},
        {"cfree*", "free"},
        {"*pthread_mutex_unlock_usercnt", "pthread_mutex_unlock"},
        {"std::endl<*", "std::endl"},
        {"std::ostream::_M_insert<*", "std::ostream::operator<<"},
        {"runtime.gcBgMarkWorker* runtime.bgsweep runtime.bgscavenge", "garbage collection"},
        {"OpenMP_Thread_Type* OpenMP_IDLE* <omp~idle* gomp_thread_start __kmp_launch_*",
         "the idle loop of OpenMP"},
        {"OpenMP_Parallel_Region* OpenMP_Implicit_Task* GOMP_parallel* __kmpc_fork_call",
         "the start and end of parallel regions"},
    };
    const char *name = phrase_name_in(inquiry, profile, procedure);
    for (size_t i = 0; i < COUNT_OF(plain_words); i++)
        if (words_have(plain_words[i][0], name))
            return plain_words[i][1];
    /* The aliases that libraries have for themselves. */
    if (scan_literal(&name, "__GI_") || starts_with(name, "__libc_")) {
        name += strspn(name, "_");
        scan_literal(&name, "libc_");
    }
    name += starts_with(name, "PMPI_") || starts_with(name, "pmpi_");
    /* A symbol's version goes, but not the place in "!$omp barrier @heat.c:30". */
    return strstr(name, " @") ? name : phrase(inquiry, "%.*s", (int)strcspn(name, "@"), name);
}

const char *phrase_routine(struct inquiry *inquiry, uint32_t procedure)
{
    return phrase_routine_in(inquiry, inquiry->survey->run->profile, procedure);
}

const char *phrase_place(struct inquiry *inquiry, const char *before, struct place place)
{
    const char *file = profile_text(inquiry->survey->run->profile, place.file);
    return place.line && source_is_named(file)
               ? phrase(inquiry, "%s%s:%u", before, path_base(file), place.line)
               : "";
}
