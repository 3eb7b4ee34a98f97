#include "present/code_words.h"

#include "analysis/thresholds.h"
#include "base/path.h"
#include "base/scan.h"
#include "classify/words.h"
#include "model/profile.h"
#include "present/number.h"
#include "present/phrases.h"

#include <math.h>
#include <string.h>

struct finding_words describe_tiny_calls(const struct summary *summary,
                                         const struct finding *finding)
{
    const struct tiny_calls *tiny = &finding->calls;
    const char *name = phrase_procedure(summary, finding->procedure);
    return (struct finding_words){
        tiny->is_timed ? "The timers of tiny procedures distort the profile"
                       : phrase(summary, "%s is tiny and called very often", name),
        phrase(summary, "%s is called %s times for %s each. The overhead of %s%s is at most %s%s.",
               name, number_with_digits(tiny->calls, NULL, 3).text,
               phrase_amount(summary, tiny->cost_per_call),
               tiny->is_timed ? "timing these calls" : "these calls",
               tiny->other_count ? phrase(summary, ", with those of %u more procedure%s like it,",
                                          tiny->other_count, tiny->other_count > 1 ? "s" : "")
                                 : "",
               phrase_amount(summary, finding->saving), phrase_on_worker(summary, NO_ID)),
        .advice = tiny->is_timed
                      ? "Leave such procedures uninstrumented."
                      : "Let the compiler inline it: define it in a header, or link with -flto."};
}

static const char *describe_hottest_place(const struct summary *summary,
                                          const struct finding *finding)
{
    const struct hot_spot *hot = &finding->hot;
    bool is_library = hot->library.routine != NO_PROCEDURE;
    double cost = is_library ? hot->library.cost : hot->place_cost;
    const char *place = phrase_place(summary, "", finding->place);
    bool is_minor = cost < (1 - NEARLY_ALL) * hot->cost;
    /* A name such as "parallel loop at heat.c:30" already includes the place. */
    if (!is_library &&
        (!*place || is_minor || ends_with(phrase_procedure(summary, finding->procedure), place)))
        return "";
    /* Phrases are interned, so equal texts have equal pointers. */
    const char *amount = phrase_amount(summary, cost);
    return phrase(
        summary, " %s is %s.",
        amount == phrase_amount(summary, hot->cost) ? "All of it"
                                                    : phrase(summary, "Of that, %s", amount),
        is_library ? phrase(summary, "in %s%s", phrase_routine(summary, hot->library.routine),
                            phrase_place(summary, ", called at ", hot->library.site))
                   : phrase(summary, "%sat %s", hot->place_kind == KIND_LOOP ? "in the loop " : "",
                            place));
}

static const char *describe_vector_share(const struct hot_spot *hot)
{
    return isnan(hot->vector_share)         ? ""
           : hot->vector_share < NEGLIGIBLE ? " Its own code is not vectorised."
           : hot->vector_share < SUBSTANTIAL
               ? " Under a quarter of its own time is on vector instructions."
           : hot->vector_share < MAJORITY ? " Under half of its own time is on vector instructions."
           : hot->vector_share < NEARLY_ALL
               ? " Most of its own time is on vector instructions."
               : " Nearly all of its own time is on vector instructions.";
}

static const char *describe_cache_misses(const struct summary *summary, const struct hot_spot *hot)
{
    struct miss_rate misses = hot->misses;
    /* Only some instructions access memory, so a rate per instruction has a lower threshold. */
    if (misses.rate < MANY_MISSES * (misses.is_per_instruction ? 1 - NEARLY_ALL : 1))
        return " Its own code seldom misses the last cache.";
    return isnan(misses.rate)
               ? ""
               : phrase(summary, " About one in %.0f of its %s misses the last cache.",
                        1 / misses.rate,
                        misses.is_per_instruction ? "instructions" : "accesses to memory");
}

static bool is_in_shared_library(const struct summary *summary, uint32_t procedure)
{
    const struct profile *profile = summary->profile;
    return path_is_shared_library(
        profile_text(profile, profile->procedures.items[procedure].module));
}

static const char *advise_on_hot_spot(const struct summary *summary, const struct finding *finding)
{
    const struct hot_spot *hot = &finding->hot;
    if (!summary->is_time_like)
        return NULL;
    uint32_t costly_routine = hot->is_in_library                          ? finding->procedure
                              : hot->library.cost >= MAJORITY * hot->cost ? hot->library.routine
                                                                          : NO_PROCEDURE;
    if (is_in_shared_library(summary, costly_routine))
        return "Call the library less often, or link with a faster build of it.";
    if (hot->misses.rate >= MANY_MISSES)
        return "Arrange the data so that what is used together lies together.";
    if (hot->vector_share < SUBSTANTIAL)
        return "If its inner loop does arithmetic on arrays, ask the compiler why that is not "
               "vectorised.";
    return hot->place_cost > 0
               ? "Look at its hottest lines, and at whether it could be called less often."
               : "See whether it could do less, or be called less often.";
}

struct finding_words describe_hot_spot(const struct summary *summary, const struct finding *finding)
{
    const struct hot_spot *hot = &finding->hot;
    const char *module = profile_text(
        summary->profile, summary->profile->procedures.items[finding->procedure].module);
    const char *name = hot->is_in_library ? phrase_routine(summary, finding->procedure)
                                          : phrase_procedure(summary, finding->procedure);
    /* Many procedures share a name such as "(anonymous)" or "<lambda>", so the place is added. */
    if (words_match("(anonymous) <lambda> <module> <listcomp> <genexpr>", name))
        name = phrase_procedure_at(summary, finding->procedure,
                                   summary->profile->procedures.items[finding->procedure].place);
    const char *on_worker = finding->thread == NO_ID && hot->workers < summary->workers
                                ? phrase(summary, " on each of %u workers", hot->workers)
                                : phrase_on_worker(summary, finding->thread);
    /* A region's name may already end in its caller's, which is then not repeated. */
    bool names_caller = hot->caller && !(starts_with(name, "OpenMP region") &&
                                         ends_with(name, phrase_procedure(summary, hot->caller)));
    return (struct finding_words){
        phrase(summary, "%s is a hot spot", name),
        phrase(summary, "%s%s takes %s%s%s.%s%s%s", name,
               starts_with(name, ".plt") ? ", which holds the jumps into shared libraries,"
               : hot->is_in_library && is_in_shared_library(summary, finding->procedure)
                   ? phrase(summary, " in %s", path_basename(module))
                   : "",
               phrase_amount(summary, hot->cost), on_worker,
               names_caller
                   ? phrase(summary, ", called %sfrom %s", hot->has_other_callers ? "mostly " : "",
                            phrase_procedure(summary, hot->caller))
                   : "",
               describe_hottest_place(summary, finding), describe_vector_share(hot),
               describe_cache_misses(summary, hot)),
        .advice = advise_on_hot_spot(summary, finding)};
}

struct finding_words describe_signed_cost(const struct summary *summary,
                                          const struct finding *finding)
{
    const char *name = phrase_procedure(summary, finding->procedure);
    double cost = finding->hot.cost;
    return (struct finding_words){phrase(summary, "%s has %s", name, cost > 0 ? "grown" : "shrunk"),
                                  .text = phrase(summary, "%s %s %s.", name,
                                                 cost > 0 ? "adds" : "takes away",
                                                 phrase_amount(summary, fabs(cost)))};
}

static struct finding_words with_remedy(const struct summary *summary, const char *headline,
                                        const char *text, const char *remedy)
{
    /* The remedy is the point of such a finding, so it goes in the text, which is always shown. */
    return (struct finding_words){
        headline, .text = remedy ? phrase(summary, "%s To fix that: %s.", text, remedy) : text};
}

struct finding_words describe_flaw(const struct summary *summary, const struct finding *finding)
{
    const struct remedies *remedies = &summary->profile->remedies;
    double amount = finding->flaw.amount;
    const char *cost =
        phrase(summary, "%s%s", phrase_amount(summary, amount), phrase_on_worker(summary, NO_ID));
    switch (finding->flaw.kind) {
    case NO_SAMPLES:
        return summary->is_time_range
                   ? with_remedy(summary, "The range is empty",
                                 "Nothing was recorded in this range of time.", NULL)
                   : with_remedy(
                         summary, "The profile is empty",
                         phrase(summary, "There are no samples of %s.", phrase_metric(summary)),
                         remedies->more_samples);
    case FEW_SAMPLES_TAKEN:
        return with_remedy(
            summary, "There are too few samples",
            phrase(summary, "With %s %.0f sample%s, a share may be off by %.0f points.",
                   summary->metric.period > 0 ? "only" : "about", amount, amount > 1 ? "s" : "",
                   100 / sqrt(amount)),
            remedies->more_samples ? remedies->more_samples : "record for longer, or more often");
    case LOST_SAMPLES:
        return with_remedy(summary, "Samples were lost",
                           "The recorder could not keep up, and lost this share of the samples.",
                           remedies->lost_samples);
    case BROKEN_STACKS:
        return with_remedy(
            summary, "Many stacks are broken",
            phrase(summary, "The stacks of %s break off before main, so their callers are unknown.",
                   cost),
            remedies->whole_stacks);
    case NO_STACKS:
        return with_remedy(
            summary, "The stacks are missing",
            phrase(
                summary,
                "The stacks of %s are broken or were not recorded, so their callers are unknown.",
                cost),
            remedies->whole_stacks);
    case NO_SYMBOLS:
        return with_remedy(summary, "Much of the code has no names",
                           phrase(summary, "Code without symbols takes %s.", cost),
                           remedies->symbols);
    case UNTRACED:
        break;
    }
    return with_remedy(
        summary, "The trace has gaps",
        phrase(summary,
               "For %s the trace shows nothing, so it is unknown whether that is work or waiting.",
               cost),
        "trace more of the program, or sample it with proftree --run");
}
