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

/* What is known about a procedure regardless of its callers. It is worked out on first use. */
struct traits {
    bool is_computed;
    bool has_rule;          /* a rule or the loader's hint gives it an activity */
    bool has_user_rule;     /* that rule is one of the user's options */
    bool calls_back;        /* it may call the user's code, as a thread pool does */
    bool is_in_executable;  /* in the executable, and not a PLT stub or marked `is_runtime` */
    bool is_in_application; /* the same, but the program's own libraries count too */
    bool is_nameless, is_placeholder, is_runtime;
    bool calls_region, is_called_by_region, is_math_or_string;
    bool is_fortran_runtime, needs_fortran_runtime;
    uint16_t flags; /* the FRAME_... bits that it sets */
    enum origin origin;
    uint32_t activity;
};

struct user_rule {
    struct matchers *matchers;
    uint32_t activity;
};

struct module_traits {
    enum origin origin;
    bool is_executable, is_named;
    unsigned linked_activities; /* a bit for each activity whose library is linked into it */
    const struct activity_rule *rule;
};

struct classifier {
    const struct profile *profile;
    bool knows_linked_activities, is_go_program;
    const char *main_file; /* or "" */
    text_list activities;
    ARRAY(struct user_rule) user_rules;
    struct matchers *own_code; /* or NULL */
    bool *hidden, *collapsed;  /* by procedure */
    struct traits *traits;     /* by procedure */
    struct map module_positions, system_files;
    ARRAY(struct module_traits) modules;
};

static struct matchers *new_matchers(const struct profile *profile, const char *pattern)
{
    struct matchers *matchers = matchers_new(pattern, 1);
    matchers_bind(matchers, 0, profile);
    return matchers;
}

static void add_user_rule(struct classifier *classifier, const char *definition)
{
    int size = (int)strcspn(definition, "=");
    const char *name = profile_sprintf(classifier->profile, "%.*s", size, definition);
    uint32_t activity = 0;
    while (activity < classifier->activities.count &&
           strcasecmp(classifier->activities.items[activity], name) != 0)
        activity++;
    if (activity == classifier->activities.count)
        array_push(&classifier->activities, name);
    array_push(
        &classifier->user_rules,
        (struct user_rule){new_matchers(classifier->profile, definition + size + 1), activity});
}

static const char *find_main_file(const struct profile *profile)
{
    array_each (procedure, &profile->procedures)
        if (procedure->place.file && origin_is_main(profile_text(profile, procedure->name)))
            return profile_text(profile, procedure->place.file);
    return "";
}

struct classifier *classifier_new(const struct profile *profile,
                                  const struct classifier_rules *rules)
{
    struct classifier *classifier = allocate(1, sizeof *classifier);
    classifier->profile = profile;
    classifier->main_file = find_main_file(profile);
    array_each (procedure, &profile->procedures)
        classifier->is_go_program |= origin_is_go_name(profile_text(profile, procedure->name));
    classifier->traits = allocate(profile->procedures.count, sizeof *classifier->traits);
    classifier->hidden = matcher_mark_procedures(profile, &rules->hidden);
    classifier->collapsed = matcher_mark_procedures(profile, &rules->collapsed);
    classifier->own_code =
        rules->own_code && *rules->own_code ? new_matchers(profile, rules->own_code) : NULL;
    for (size_t i = 0; i < BUILTIN_ACTIVITY_COUNT; i++)
        array_push(&classifier->activities, activity_names[i]);
    array_each (definition, &rules->activities)
        add_user_rule(classifier, *definition);
    return classifier;
}

void classifier_free(struct classifier *classifier)
{
    if (!classifier)
        return;
    array_each (rule, &classifier->user_rules)
        matchers_free(rule->matchers);
    array_free(&classifier->user_rules);
    array_free(&classifier->activities);
    array_free(&classifier->modules);
    matchers_free(classifier->own_code);
    map_free(&classifier->module_positions);
    map_free(&classifier->system_files);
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
    if (map_get(&classifier->system_files, file) == NO_ID)
        map_put(&classifier->system_files, file,
                origin_is_system_file(profile_text(classifier->profile, file)));
    return map_get(&classifier->system_files, file);
}

/* The pointer is valid only until the traits of a new module are added. */
static struct module_traits *get_module_traits(struct classifier *classifier, name_id module)
{
    if (map_get(&classifier->module_positions, module) == NO_ID) {
        const char *path = profile_text(classifier->profile, module);
        map_put(&classifier->module_positions, module, (uint32_t)classifier->modules.count);
        array_push(&classifier->modules,
                   (struct module_traits){origin_of_module(path), origin_is_executable(path),
                                          origin_is_named_module(path),
                                          .rule = activity_rule_for_module(path_basename(path))});
    }
    return &classifier->modules.items[map_get(&classifier->module_positions, module)];
}

/* Whether a library of this activity is linked statically into the module, as its public routines
 * there show. The first call finds that out for all modules. */
static bool is_linked_into(struct classifier *classifier, name_id module, enum activity activity)
{
    const struct profile *profile = classifier->profile;
    for (size_t at = 0; !classifier->knows_linked_activities && at < profile->procedures.count;
         at++) {
        const char *name = profile_text(profile, profile->procedures.items[at].name);
        char *bare = words_bare_name(name);
        const struct activity_rule *rule = activity_rule_for_name(bare);
        if (rule && rule->internal_names && !strstr(name, "@plt"))
            get_module_traits(classifier, profile->procedures.items[at].module)
                ->linked_activities |= 1U << rule->activity;
        free(bare);
    }
    classifier->knows_linked_activities = true;
    return get_module_traits(classifier, module)->linked_activities >> activity & 1;
}

/* Returns the rule for the procedure's name, or NULL. In the application's own code, a name such as
 * "read" or "mca_step" gets no rule, because the user may have chosen it. That does not hold for a
 * name with a leading underscore, which C reserves, or for the internals of a linked library. */
static const struct activity_rule *rule_for_name(struct classifier *classifier,
                                                 const struct traits *traits,
                                                 const struct procedure *procedure,
                                                 const char *bare)
{
    bool may_be_users =
        traits->is_in_application && *profile_text(classifier->profile, procedure->name) != '_';
    const struct activity_rule *rule = activity_rule_for_name(bare);
    if (rule)
        return rule->kind == COMMON_NAMES && may_be_users ? NULL : rule;
    rule = activity_rule_for_internal(bare);
    return rule && (!may_be_users || is_linked_into(classifier, procedure->module, rule->activity))
               ? rule
               : NULL;
}

/* The procedure's name decides first, then the loader's hint, and then its module. */
static void find_activity(struct classifier *classifier, struct traits *traits,
                          const struct procedure *procedure, const char *bare)
{
    const struct activity_rule *rule = rule_for_name(classifier, traits, procedure, bare);
    traits->needs_fortran_runtime = rule && rule->kind == IN_FORTRAN;
    rule = traits->needs_fortran_runtime ? NULL : rule;
    rule = rule || procedure->activity_hint
               ? rule
               : get_module_traits(classifier, procedure->module)->rule;
    traits->has_rule = rule || procedure->activity_hint;
    traits->activity = rule ? rule->activity : procedure->activity_hint;
    bool is_thread_pool = rule && rule->kind == THREAD_POOL;
    /* An instrumented barrier or lock may hold the user's tasks, or the code that it guards. */
    traits->calls_back =
        is_thread_pool || (!rule && procedure->activity_hint == ACTIVITY_THREADING);
    traits->flags |= is_thread_pool ? FRAME_IN_PARALLEL | FRAME_ROOTED : 0;
}

static uint16_t frame_flags(enum origin origin, const char *name, const char *bare)
{
    return (origin == ORIGIN_START_UP ? FRAME_ROOTED : 0) |
           (origin == ORIGIN_LAUNCHER || origin_is_runtime_thread(name)
                ? FRAME_IN_HELPER | FRAME_ROOTED
                : 0) |
           (origin_is_main(bare) ? FRAME_IN_MAIN | FRAME_ROOTED : 0) |
           (origin_is_partial_stack_root(name) ? FRAME_TRUNCATED : 0) |
           (origin_is_lock(name) ? FRAME_IN_LOCK : 0) |
           (origin_starts_or_ends_runtime(bare) ? FRAME_IN_START_UP : 0);
}

static struct traits guess_traits(struct classifier *classifier, const struct procedure *procedure)
{
    const char *name = profile_text(classifier->profile, procedure->name);
    const char *file = profile_text(classifier->profile, procedure->place.file);
    const char *path = profile_text(classifier->profile, procedure->module);
    char *python_name = words_python_name(name, file);
    char *bare = python_name ? python_name : words_bare_name(name);
    struct module_traits module = *get_module_traits(classifier, procedure->module);
    bool is_stub = strstr(name, "@plt") || procedure->is_runtime;
    struct traits traits = {
        true,
        .is_in_executable = module.is_executable && !is_stub,
        .is_in_application = module.is_named && module.origin == ORIGIN_OWN && !is_stub,
        .is_nameless = words_is_nameless(name),
        .is_placeholder = *name == '<' || procedure->activity_hint,
        .is_runtime = procedure->is_runtime,
        .calls_region = origin_calls_region(bare),
        .is_called_by_region = origin_is_called_by_region(bare),
        .is_math_or_string = origin_is_math_or_string(bare, path),
        .is_fortran_runtime = origin_is_fortran_runtime(path),
    };
    bool is_system_file = classifier_is_system_file(classifier, procedure->place.file) ||
                          (python_name && origin_is_python_package(name));
    bool is_surely_own = python_name ? *file == '/' && !is_system_file
                                     : traits.is_in_application && !procedure->activity_hint &&
                                           origin_is_beside_main(bare, file, classifier->main_file);
    traits.origin = ends_with(name, "_[k]") ? ORIGIN_KERNEL
                    : is_surely_own         ? ORIGIN_OWN
                                            : origin_of_name(bare, module.origin);
    bool is_region = procedure->is_parallel || origin_is_parallel_region(name);
    if (traits.origin != ORIGIN_START_UP && !is_region && !is_surely_own)
        find_activity(classifier, &traits, procedure, bare);
    if (traits.origin == ORIGIN_OWN && traits.is_nameless && !module.is_named)
        traits.origin = ORIGIN_SYSTEM;
    /* Library code may be compiled or linked into the user's modules. */
    if (traits.origin == ORIGIN_OWN &&
        (traits.has_rule || is_stub || is_system_file ||
         (classifier->is_go_program && !is_surely_own && origin_is_go_library(bare))))
        traits.origin = ORIGIN_LIBRARY;
    traits.flags |= frame_flags(traits.origin, name, bare);
    traits.flags |= is_region ? FRAME_IN_PARALLEL | FRAME_ROOTED : 0;
    free(bare);
    return traits;
}

static const struct traits *get_traits(struct classifier *classifier, uint32_t procedure)
{
    struct traits *traits = &classifier->traits[procedure];
    if (traits->is_computed)
        return traits;
    *traits = guess_traits(classifier, &classifier->profile->procedures.items[procedure]);
    if (classifier->own_code && matcher_procedure(classifier->own_code->of_run, procedure))
        traits->origin = ORIGIN_OWN;
    else if (classifier->own_code && traits->origin == ORIGIN_OWN)
        traits->origin = ORIGIN_LIBRARY;
    array_each (rule, &classifier->user_rules) {
        if (traits->has_user_rule || !matcher_procedure(rule->matchers->of_run, procedure))
            continue;
        traits->has_rule = traits->has_user_rule = true;
        traits->calls_back = false;
        traits->activity = rule->activity;
    }
    return traits;
}

bool classifier_may_be_own(struct classifier *classifier, uint32_t procedure)
{
    return get_traits(classifier, procedure)->origin == ORIGIN_OWN;
}

bool classifier_is_placeholder(struct classifier *classifier, uint32_t procedure)
{
    return get_traits(classifier, procedure)->is_placeholder;
}

bool classifier_is_system_frame(struct classifier *classifier, uint32_t procedure, enum kind kind)
{
    const struct traits *traits = get_traits(classifier, procedure);
    return kind != KIND_ENTRY &&
           (traits->origin == ORIGIN_START_UP || traits->origin == ORIGIN_KERNEL ||
            (kind == KIND_INLINED && traits->origin != ORIGIN_OWN && !traits->has_rule));
}

/* Whether a rule has decided the activity, for this frame or for one of its callers. */
static bool has_activity_rule(struct classifier *classifier, struct frame_class frame_class)
{
    return frame_class.activity != ACTIVITY_COMPUTE ||
           (frame_class.routine && get_traits(classifier, frame_class.routine)->has_rule);
}

/* Whether the library routine above this frame has called back into the program. */
static bool is_called_back(struct classifier *classifier, struct frame_class above,
                           const struct traits *traits, enum kind kind)
{
    const struct traits *routine = get_traits(classifier, above.routine);
    if (traits->has_rule || routine->has_user_rule)
        return false;
    /* Folded stacks begin with the command, which may be named like any routine. */
    if (traits->flags & FRAME_IN_MAIN)
        return true;
    if (above.flags & FRAME_IN_RUNTIME)
        return (traits->origin == ORIGIN_OWN || traits->origin == ORIGIN_LIBRARY ||
                traits->is_math_or_string) &&
               (kind != KIND_INLINED || traits->is_in_application || traits->flags);
    /* A statically linked library has internals that look like the program's own code, so only a
     * routine in another module can be seen to call back. */
    const struct procedure *procedure = &classifier->profile->procedures.items[above.routine];
    return traits->origin == ORIGIN_OWN && traits->is_in_executable && !traits->is_nameless &&
           get_module_traits(classifier, procedure->module)->origin != ORIGIN_OWN &&
           get_traits(classifier, above.routine)->origin != ORIGIN_KERNEL;
}

/* Whether a frame's own rule overrides the activity that it inherits from its caller. */
static bool rule_overrides(struct classifier *classifier, struct frame_class above,
                           const struct traits *traits)
{
    if (!traits->has_rule || !has_activity_rule(classifier, above))
        return traits->has_rule;
    if (traits->has_user_rule)
        return !get_traits(classifier, above.routine)->has_user_rule;
    /* Waiting for a core is the same whatever the thread was about to do. */
    if (traits->activity == ACTIVITY_CORE_WAIT)
        return true;
    /* A GPU's kernel may be one that exchanges data. */
    if (above.activity == ACTIVITY_GPU && traits->activity == ACTIVITY_COMMUNICATION)
        return true;
    /* Sleeps and allocations inside a runtime belong to the runtime, but a parallel region may end
     * in a tail call to MPI or to the GPU. */
    return above.flags & FRAME_IN_RUNTIME &&
           (traits->activity == ACTIVITY_COMMUNICATION || traits->activity == ACTIVITY_GPU);
}

/* Whether this frame is a better name for the library routine than the current one. That is so if
 * the current routine has no symbol, or starts a parallel region whose own frame is missing from
 * the stack. */
static bool is_better_routine(struct classifier *classifier, struct frame_class frame_class,
                              const struct traits *traits)
{
    if (!traits->has_rule || traits->activity != frame_class.activity || traits->is_nameless ||
        !frame_class.routine)
        return false;
    const struct traits *routine = get_traits(classifier, frame_class.routine);
    return routine->is_nameless || (routine->calls_region && traits->is_called_by_region);
}

static void update_activity(struct classifier *classifier, struct frame_class *frame_class,
                            uint32_t procedure)
{
    const struct traits *traits = get_traits(classifier, procedure);
    if (traits->calls_back && !has_activity_rule(classifier, *frame_class))
        frame_class->flags |= FRAME_IN_RUNTIME;
    if (rule_overrides(classifier, *frame_class, traits) ||
        is_better_routine(classifier, *frame_class, traits)) {
        frame_class->activity = traits->activity;
        frame_class->routine = procedure;
    }
    /* Formatting that Fortran's runtime does is part of a READ or WRITE. */
    if (traits->needs_fortran_runtime && frame_class->routine &&
        !has_activity_rule(classifier, *frame_class) &&
        get_traits(classifier, frame_class->routine)->is_fortran_runtime)
        frame_class->activity = ACTIVITY_IO;
    if (traits->has_rule && !traits->calls_back)
        frame_class->flags &= ~(uint32_t)FRAME_IN_RUNTIME;
}

static void update_owner(struct classifier *classifier, struct frame_class *frame_class,
                         uint32_t procedure)
{
    frame_class->flags |= FRAME_IN_OWN_CODE;
    if (!has_activity_rule(classifier, *frame_class))
        frame_class->routine = NO_PROCEDURE;
    if (classifier->hidden[procedure] || frame_class->flags & FRAME_COLLAPSED)
        return;
    if (procedure != frame_class->owner && !(frame_class->flags & FRAME_HAS_NAMELESS_OWNER))
        frame_class->caller = frame_class->owner;
    frame_class->flags &= ~(uint32_t)FRAME_HAS_NAMELESS_OWNER;
    frame_class->flags |=
        get_traits(classifier, procedure)->is_nameless ? FRAME_HAS_NAMELESS_OWNER : 0;
    frame_class->owner = procedure;
    frame_class->site = (struct place){0};
}

struct frame_class classifier_step(struct classifier *classifier, struct frame_class above,
                                   uint32_t procedure, enum kind kind, struct place site)
{
    const struct traits *traits = get_traits(classifier, procedure);
    /* An entry is the command or thread at the root of a stack. Its name implies no activity. */
    if (kind == KIND_ENTRY && !traits->is_placeholder && !traits->has_user_rule)
        return above;
    struct frame_class frame_class = above;
    frame_class.flags =
        (above.flags | traits->flags) & ~(uint32_t)(FRAME_IN_OWN_CODE | FRAME_CALLED_BY_OWN_CODE);
    /* A recursive call keeps FRAME_CALLED_BY_OWN_CODE as the outermost call had it. */
    uint32_t caller_flag = procedure == above.owner ? FRAME_CALLED_BY_OWN_CODE : FRAME_IN_OWN_CODE;
    frame_class.flags |= above.flags & caller_flag ? FRAME_CALLED_BY_OWN_CODE : 0;
    /* A runtime's code for dividing a loop is not itself parallel work. */
    frame_class.flags &= traits->is_runtime ? ~(uint32_t)FRAME_IN_PARALLEL : ~0U;
    if (above.flags & FRAME_IN_OWN_CODE && !above.site.line &&
        !classifier_is_system_file(classifier, site.file))
        frame_class.site = site;
    if (kind == KIND_ENTRY && !traits->has_rule)
        return frame_class;

    if (has_activity_rule(classifier, above) && is_called_back(classifier, above, traits, kind)) {
        frame_class.activity = ACTIVITY_COMPUTE;
        frame_class.routine = NO_PROCEDURE;
        frame_class.flags &= ~(uint32_t)FRAME_IN_RUNTIME;
        /* A runtime seldom calls such a routine, so the stack lacks the user's frame that did. */
        frame_class.flags |= traits->is_math_or_string && !above.owner ? FRAME_TRUNCATED : 0;
    }
    /* A procedure that the user gave an activity is still the user's code, and so are its
     * callees. */
    bool is_own = traits->origin == ORIGIN_OWN &&
                  (!has_activity_rule(classifier, frame_class) || above.flags & FRAME_IN_OWN_CODE);
    update_activity(classifier, &frame_class, procedure);
    if (is_own)
        update_owner(classifier, &frame_class, procedure);
    else if (!frame_class.routine && !classifier_is_system_frame(classifier, procedure, kind))
        frame_class.routine = procedure;
    frame_class.flags |= classifier->collapsed[procedure] ? FRAME_COLLAPSED : 0;
    return frame_class;
}
