#include "study/reduction.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"
#include "classify/classifier.h"
#include "match/matcher.h"
#include "study/shapes/shape.h"

#include <stdlib.h>
#include <string.h>

struct reduction_rules reduction_rules_copy(const struct reduction_rules *rules)
{
    return (struct reduction_rules){text_list_copy(&rules->hide), text_list_copy(&rules->collapse),
                                    rules->own_code};
}

bool reduction_rules_equal(const struct reduction_rules *a, const struct reduction_rules *b)
{
    return text_lists_equal(&a->hide, &b->hide) && text_lists_equal(&a->collapse, &b->collapse) &&
           texts_equal(a->own_code, b->own_code);
}

void reduction_rules_free(struct reduction_rules *rules)
{
    array_free(&rules->hide);
    array_free(&rules->collapse);
}

bool reduction_check_pattern(const profile_list *loaded, const char *pattern, struct error *error)
{
    struct matchers *matchers = matchers_new(pattern, loaded->count);
    for (size_t run = 0; run < loaded->count; run++) {
        matchers_bind(matchers, run, loaded->items[run]);
        for (uint32_t at = 1; at < loaded->items[run]->procedures.count; at++)
            matcher_procedure(&matchers->of_run[run], at);
    }
    bool is_valid = matchers_check(matchers, error);
    matchers_free(matchers);
    return is_valid;
}

static bool check_patterns(const profile_list *loaded, const text_list *patterns,
                           struct error *error)
{
    array_each (pattern, patterns)
        if (!reduction_check_pattern(loaded, *pattern, error))
            return false;
    return true;
}

static struct profile *reduce(const struct profile *profile, const struct reduction_rules *rules,
                              const struct progress *progress, struct error *error)
{
    if (!rules->hide.count && !rules->collapse.count && !rules->own_code)
        return NULL;
    bool *hidden = matcher_mark_procedures(profile, &rules->hide);
    bool *collapsed = matcher_mark_procedures(profile, &rules->collapse);
    struct classifier *own_code =
        rules->own_code
            ? classifier_new(profile, &(struct classifier_rules){.own_code = rules->own_code})
            : NULL;
    struct profile *reduced = shape_of(profile)->reduce(
        profile, &(struct reduction_plan){hidden, collapsed, own_code, progress}, error);
    classifier_free(own_code);
    free(collapsed);
    free(hidden);
    return reduced;
}

struct reduction *reduction_acquire(const profile_list *loaded, const struct reduction_rules *rules,
                                    struct reduction *earlier, const struct progress *progress,
                                    struct error *error)
{
    if (earlier && reduction_rules_equal(&earlier->rules, rules)) {
        earlier->reference_count++;
        return earlier;
    }
    if (!check_patterns(loaded, &rules->hide, error) ||
        !check_patterns(loaded, &rules->collapse, error) ||
        (rules->own_code && *rules->own_code &&
         !reduction_check_pattern(loaded, rules->own_code, error)))
        return NULL;
    struct reduction *reduction = allocate(1, sizeof *reduction);
    *reduction = (struct reduction){reduction_rules_copy(rules), .reference_count = 1};
    for (size_t run = 0; run < loaded->count && !failed(error); run++)
        array_push(&reduction->reduced, reduce(loaded->items[run], rules, progress, error));
    if (!failed(error))
        return reduction;
    reduction_release(reduction);
    return NULL;
}

void reduction_release(struct reduction *reduction)
{
    if (!reduction || --reduction->reference_count)
        return;
    array_each (profile, &reduction->reduced)
        profile_free(*profile);
    array_free(&reduction->reduced);
    reduction_rules_free(&reduction->rules);
    free(reduction);
}
