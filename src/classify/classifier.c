#include "classify/classifier.h"

#include "base/array.h"
#include "base/index.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/scan.h"
#include "classify/activity_rules.h"
#include "classify/origin.h"
#include "classify/words.h"
#include "match/matcher.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* What a procedure is, wherever it is called. Worked out when it is first met. */
struct traits {
    bool is_known;
    bool has_rule, calls_back, is_users_rule;
    bool is_in_program; /* in the executable itself, and no stub */
    bool is_nameless, is_placeholder;
    bool runs_regions, serves_regions, is_plain_work;
    bool is_fortran_runtime, needs_fortran_runtime;
    uint8_t marks;
    enum origin origin;
    uint32_t activity;
};

struct users_rule {
    struct matchers *matchers;
    uint32_t activity;
};

struct module_traits {
    enum origin origin;
    bool is_executable;
    const struct activity_rule *rule;
};

struct classifier {
    const struct profile *profile;
    const char *program;
    text_list activities;
    ARRAY(struct users_rule) users_rules;
    struct matchers *own_code; /* or NULL */
    bool *hidden, *collapsed;  /* by procedure */
    struct traits *traits;     /* by procedure */
    struct map module_positions, file_verdicts;
    ARRAY(struct module_traits) modules;
};

static struct matchers *bound(const struct profile *profile, const char *pattern)
{
    struct matchers *matchers = matchers_new(pattern, 1);
    matchers_bind(matchers, 0, profile);
    return matchers;
}

static void add_users_rule(struct classifier *classifier, const char *definition)
{
    int size = (int)strcspn(definition, "=");
    const char *name = profile_string(classifier->profile, "%.*s", size, definition);
    uint32_t activity = 0;
    while (activity < classifier->activities.count &&
           strcasecmp(classifier->activities.items[activity], name) != 0)
        activity++;
    if (activity == classifier->activities.count)
        array_push(&classifier->activities, name);
    array_push(&classifier->users_rules,
               (struct users_rule){bound(classifier->profile, definition + size + 1), activity});
}

static const char *find_program(const struct profile *profile)
{
    struct map seen = {0};
    const char *program = "";
    for (size_t at = 0; at < profile->procedures.count && !*program; at++) {
        name_id module = profile->procedures.items[at].module;
        if (map_get(&seen, module) == NO_ID && origin_is_executable(profile_text(profile, module)))
            program = profile_text(profile, module);
        map_put(&seen, module, 0);
    }
    map_free(&seen);
    return program;
}

struct classifier *classifier_new(const struct profile *profile,
                                  const struct classifier_rules *rules)
{
    struct classifier *classifier = allocate(1, sizeof *classifier);
    classifier->profile = profile;
    classifier->program = find_program(profile);
    classifier->traits = allocate(profile->procedures.count, sizeof *classifier->traits);
    classifier->hidden = matcher_mark_procedures(profile, &rules->hidden);
    classifier->collapsed = matcher_mark_procedures(profile, &rules->collapsed);
    classifier->own_code =
        rules->own_code && *rules->own_code ? bound(profile, rules->own_code) : NULL;
    for (size_t i = 0; i < KNOWN_ACTIVITIES; i++)
        array_push(&classifier->activities, activity_names[i]);
    array_each (definition, &rules->activities)
        add_users_rule(classifier, *definition);
    return classifier;
}

void classifier_free(struct classifier *classifier)
{
    if (!classifier)
        return;
    array_each (rule, &classifier->users_rules)
        matchers_free(rule->matchers);
    array_free(&classifier->users_rules);
    array_free(&classifier->activities);
    array_free(&classifier->modules);
    matchers_free(classifier->own_code);
    map_free(&classifier->module_positions);
    map_free(&classifier->file_verdicts);
    free(classifier->hidden);
    free(classifier->collapsed);
    free(classifier->traits);
    free(classifier);
}

size_t classifier_count_activities(const struct classifier *classifier)
{
    return classifier->activities.count;
}

const char *classifier_activity_name(const struct classifier *classifier, uint32_t activity)
{
    return classifier->activities.items[activity];
}

bool classifier_is_system_file(struct classifier *classifier, name_id file)
{
    if (map_get(&classifier->file_verdicts, file) == NO_ID)
        map_put(&classifier->file_verdicts, file,
                origin_is_system_file(profile_text(classifier->profile, file)));
    return map_get(&classifier->file_verdicts, file);
}

static struct module_traits traits_of_module(struct classifier *classifier, name_id module)
{
    if (map_get(&classifier->module_positions, module) == NO_ID) {
        const char *path = profile_text(classifier->profile, module);
        map_put(&classifier->module_positions, module, (uint32_t)classifier->modules.count);
        array_push(&classifier->modules,
                   (struct module_traits){origin_of_module(path, classifier->program),
                                          origin_is_executable(path),
                                          activity_rule_for_module(path_base(path))});
    }
    return classifier->modules.items[map_get(&classifier->module_positions, module)];
}

/* Its name decides first, then what its format says, then its module. */
static void find_activity(struct traits *traits, const struct procedure *procedure,
                          const char *name, const char *bare, struct module_traits module)
{
    const struct activity_rule *rule = activity_rule_for_name(bare);
    if (rule && rule->manner == PLAIN_WORDS && traits->is_in_program && *name != '_')
        rule = NULL;
    traits->needs_fortran_runtime = rule && rule->manner == IN_FORTRAN;
    rule = traits->needs_fortran_runtime ? NULL : rule;
    rule = rule || procedure->hint ? rule : module.rule;
    traits->has_rule = rule || procedure->hint;
    traits->activity = rule ? rule->activity : procedure->hint;
    traits->calls_back = rule && (rule->manner == RUNS_A_TEAM || rule->manner == CALLS_BACK);
    traits->marks |= rule && rule->manner == RUNS_A_TEAM ? STANDS_IN_TEAM | STANDS_ROOTED : 0;
}

static struct traits guess_traits(struct classifier *classifier, const struct procedure *procedure)
{
    const char *name = profile_text(classifier->profile, procedure->name);
    char *bare = words_bare_name(name);
    struct module_traits module = traits_of_module(classifier, procedure->module);
    bool is_stub = strstr(name, "@plt") != NULL;
    const char *path = profile_text(classifier->profile, procedure->module);
    struct traits traits = {
        true,
        .is_in_program = module.is_executable && !is_stub,
        .is_nameless = words_is_nameless(name),
        .is_placeholder = *name == '<' || procedure->hint,
        .runs_regions = origin_runs_regions(bare),
        .serves_regions = origin_serves_regions(bare),
        .is_plain_work = origin_is_plain_work(bare, path),
        .is_fortran_runtime = origin_is_fortran_runtime(path),
    };
    traits.origin = ends_with(name, "_[k]") ? ORIGIN_KERNEL : origin_of_name(bare, module.origin);
    bool is_region = origin_is_parallel_region(name);
    if (traits.origin != ORIGIN_START_UP && !is_region)
        find_activity(&traits, procedure, name, bare, module);
    if (traits.origin == ORIGIN_OWN && traits.is_nameless && !module.is_executable)
        traits.origin = ORIGIN_SYSTEM;
    if (traits.origin == ORIGIN_OWN &&
        (traits.has_rule || is_stub ||
         classifier_is_system_file(classifier, procedure->place.file)))
        traits.origin = ORIGIN_LIBRARY;
    traits.marks |= is_region ? STANDS_IN_TEAM | STANDS_ROOTED : 0;
    traits.marks |= traits.origin == ORIGIN_START_UP ? STANDS_ROOTED : 0;
    traits.marks |= traits.origin == ORIGIN_LAUNCHER ? STANDS_IN_LAUNCHER | STANDS_ROOTED : 0;
    traits.marks |= origin_is_main(bare) ? STANDS_IN_MAIN | STANDS_ROOTED : 0;
    traits.marks |= origin_is_cut_off(name) ? STANDS_CUT_OFF : 0;
    free(bare);
    return traits;
}

static const struct traits *traits_of(struct classifier *classifier, uint32_t procedure)
{
    struct traits *traits = &classifier->traits[procedure];
    if (traits->is_known)
        return traits;
    *traits = guess_traits(classifier, &classifier->profile->procedures.items[procedure]);
    if (classifier->own_code && matcher_procedure(classifier->own_code->of_run, procedure))
        traits->origin = ORIGIN_OWN;
    else if (classifier->own_code && traits->origin == ORIGIN_OWN)
        traits->origin = ORIGIN_LIBRARY;
    array_each (rule, &classifier->users_rules) {
        if (traits->is_users_rule || !matcher_procedure(rule->matchers->of_run, procedure))
            continue;
        traits->has_rule = traits->is_users_rule = true;
        traits->calls_back = false;
        traits->activity = rule->activity;
    }
    return traits;
}

bool classifier_may_be_own(struct classifier *classifier, uint32_t procedure)
{
    return traits_of(classifier, procedure)->origin == ORIGIN_OWN;
}

bool classifier_is_scaffolding(struct classifier *classifier, uint32_t procedure, enum kind kind)
{
    const struct traits *traits = traits_of(classifier, procedure);
    return kind != KIND_ENTRY &&
           (traits->origin == ORIGIN_START_UP || traits->origin == ORIGIN_KERNEL ||
            (kind == KIND_INLINED && traits->origin != ORIGIN_OWN && !traits->has_rule));
}

static bool is_ruled(struct classifier *classifier, struct standing standing)
{
    return standing.activity != ACTIVITY_COMPUTE ||
           (standing.routine && traits_of(classifier, standing.routine)->has_rule);
}

/* Whether the routine that stands above has handed control back to the program. */
static bool is_called_back(struct classifier *classifier, struct standing above,
                           const struct traits *traits, enum kind kind)
{
    const struct traits *routine = traits_of(classifier, above.routine);
    if (traits->has_rule || routine->is_users_rule)
        return false;
    /* Folded stacks begin with the command, which may be named like any routine. */
    if (traits->marks & STANDS_IN_MAIN)
        return true;
    if (above.marks & STANDS_IN_RUNTIME)
        return (traits->origin == ORIGIN_OWN || traits->origin == ORIGIN_LIBRARY ||
                traits->is_plain_work) &&
               (kind != KIND_INLINED || traits->is_in_program || traits->marks);
    /* Where a library is linked into the program, its insides look like the program's own. */
    const struct procedure *procedure = &classifier->profile->procedures.items[above.routine];
    return traits->origin == ORIGIN_OWN && traits->is_in_program && !traits->is_nameless &&
           traits_of_module(classifier, procedure->module).origin != ORIGIN_OWN &&
           traits_of(classifier, above.routine)->origin != ORIGIN_KERNEL;
}

/* Whether a frame's own rule counts, below one that may have a rule too. */
static bool rule_counts(struct classifier *classifier, struct standing above,
                        const struct traits *traits)
{
    if (!traits->has_rule || !is_ruled(classifier, above))
        return traits->has_rule;
    if (traits->is_users_rule)
        return !traits_of(classifier, above.routine)->is_users_rule;
    /* A runtime sleeps and allocates for its own ends, but a region may end in a jump to MPI. */
    return above.marks & STANDS_IN_RUNTIME &&
           (traits->activity == ACTIVITY_COMMUNICATION || traits->activity == ACTIVITY_GPU);
}

/* A stripped library's frame gives way to the first one below it that has a name. And where a
 * stack lacks a region's own frame, what the region called is not the start of that region. */
static bool names_it_better(struct classifier *classifier, struct standing standing,
                            const struct traits *traits)
{
    if (!traits->has_rule || traits->activity != standing.activity || traits->is_nameless ||
        !standing.routine)
        return false;
    const struct traits *routine = traits_of(classifier, standing.routine);
    return routine->is_nameless || (routine->runs_regions && traits->serves_regions);
}

static void take_activity(struct classifier *classifier, struct standing *standing,
                          uint32_t procedure)
{
    const struct traits *traits = traits_of(classifier, procedure);
    if (traits->calls_back && !is_ruled(classifier, *standing))
        standing->marks |= STANDS_IN_RUNTIME;
    if (rule_counts(classifier, *standing, traits) ||
        names_it_better(classifier, *standing, traits)) {
        standing->activity = traits->activity;
        standing->routine = procedure;
    }
    if (traits->needs_fortran_runtime && standing->routine && !is_ruled(classifier, *standing) &&
        traits_of(classifier, standing->routine)->is_fortran_runtime)
        standing->activity = ACTIVITY_IO;
    if (traits->has_rule && !traits->calls_back)
        standing->marks &= ~(uint32_t)STANDS_IN_RUNTIME;
}

static void take_ownership(struct classifier *classifier, struct standing *standing,
                           uint32_t procedure)
{
    standing->marks |= STANDS_IN_OWN_CODE;
    if (!is_ruled(classifier, *standing))
        standing->routine = NO_PROCEDURE;
    if (classifier->hidden[procedure] || standing->marks & STANDS_COLLAPSED)
        return;
    standing->caller = procedure == standing->owner ? standing->caller : standing->owner;
    standing->owner = procedure;
    standing->site = (struct place){0};
}

struct standing classifier_step(struct classifier *classifier, struct standing above,
                                uint32_t procedure, enum kind kind, struct place site)
{
    const struct traits *traits = traits_of(classifier, procedure);
    /* A command's name says nothing of what it does. */
    if (kind == KIND_ENTRY && !traits->is_placeholder && !traits->is_users_rule)
        return above;
    struct standing standing = above;
    standing.marks = (above.marks | traits->marks) & ~(uint32_t)STANDS_IN_OWN_CODE;
    if (above.marks & STANDS_IN_OWN_CODE && !above.site.line &&
        !classifier_is_system_file(classifier, site.file))
        standing.site = site;
    if (kind == KIND_ENTRY && !traits->has_rule)
        return standing;

    if (is_ruled(classifier, above) && is_called_back(classifier, above, traits, kind)) {
        standing.activity = ACTIVITY_COMPUTE;
        standing.routine = NO_PROCEDURE;
        standing.marks &= ~(uint32_t)STANDS_IN_RUNTIME;
        standing.marks |= traits->is_plain_work && !above.owner ? STANDS_CUT_OFF : 0;
    }
    /* What the user has given an activity is still the user's, and so is what that calls. */
    bool is_own = traits->origin == ORIGIN_OWN &&
                  (!is_ruled(classifier, standing) || above.marks & STANDS_IN_OWN_CODE);
    take_activity(classifier, &standing, procedure);
    if (is_own)
        take_ownership(classifier, &standing, procedure);
    else if (!standing.routine && !classifier_is_scaffolding(classifier, procedure, kind))
        standing.routine = procedure;
    standing.marks |= classifier->collapsed[procedure] ? STANDS_COLLAPSED : 0;
    return standing;
}
