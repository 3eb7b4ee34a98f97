#include "match/matcher.h"

#include "base/buckets.h"
#include "base/error.h"
#include "base/memory.h"
#include "model/code.h"
#include "model/graph/graph.h"
#include "model/readable.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum verdict { UNTRIED, DOES_NOT_MATCH, MATCHES };

void matcher_free(struct matcher *matcher)
{
    array_free(&matcher->verdicts);
    array_free(&matcher->procedure_verdicts);
    for (size_t direction = 0; direction < DIRECTION_COUNT; direction++)
        free(matcher->matches_below[direction]);
    *matcher = (struct matcher){0};
}

static bool name_matches(struct matcher *matcher, name_id name)
{
    if (!name)
        return false;
    array_extend(&matcher->verdicts, (size_t)name + 1);
    uint8_t *verdict = &matcher->verdicts.items[name];
    if (*verdict == UNTRIED) {
        bool found = pattern_find(matcher->pattern, profile_text(matcher->profile, name), NULL);
        *verdict = found ? MATCHES : DOES_NOT_MATCH;
        matcher->has_matched |= found;
    }
    return *verdict == MATCHES;
}

bool matcher_fields(struct matcher *matcher, name_id name, name_id module, name_id file)
{
    if (!matcher->pattern)
        return false;
    enum field field = matcher->pattern->field;
    return name_matches(matcher, field == FIELD_NAME ? name : field == FIELD_FILE ? file : module);
}

static bool readable_name_matches(struct matcher *matcher, const struct procedure *procedure)
{
    const char *name = profile_text(matcher->profile, procedure->name);
    char *readable = readable_name(name, profile_text(matcher->profile, procedure->place.file));
    bool found = strcmp(readable, name) != 0 && pattern_find(matcher->pattern, readable, NULL);
    free(readable);
    matcher->has_matched |= found;
    return found;
}

static bool procedure_matches(struct matcher *matcher, uint32_t procedure)
{
    const struct procedure *each = &matcher->profile->procedures.items[procedure];
    const struct pattern *pattern = matcher->pattern;
    bool has_address = each->address || each->size;
    uint64_t size = each->size ? each->size : 1; /* without a size, only the start matches */
    if (pattern->is_address && has_address && pattern->address - each->address < size)
        return true;
    /* name_matches rejects a missing name, but a pattern such as `^$` must be able to find it. */
    if (procedure != NO_PROCEDURE && !each->name && pattern->field == FIELD_NAME)
        return pattern_find(matcher->pattern, "", NULL);
    return matcher_fields(matcher, each->name, each->module, each->place.file) ||
           (pattern->field == FIELD_NAME && readable_name_matches(matcher, each));
}

bool matcher_procedure(struct matcher *matcher, uint32_t procedure)
{
    if (!matcher->pattern)
        return procedure == matcher->procedure;
    array_extend(&matcher->procedure_verdicts, (size_t)procedure + 1);
    uint8_t *verdict = &matcher->procedure_verdicts.items[procedure];
    if (*verdict == UNTRIED)
        *verdict = procedure_matches(matcher, procedure) ? MATCHES : DOES_NOT_MATCH;
    return *verdict == MATCHES;
}

bool matcher_scope(struct matcher *matcher, uint32_t scope)
{
    const struct scope *each = &matcher->profile->tree.items[scope];
    if (kind_is_frame(each->kind))
        return matcher_procedure(matcher, each->procedure);
    return each->kind != KIND_FLAT_ONLY_LINE &&
           matcher_fields(matcher, each->name, each->kind == KIND_MODULE ? each->name : NO_NAME,
                          each->kind == KIND_FILE ? each->name : NO_NAME);
}

struct matchers *matchers_new(const char *text, size_t runs)
{
    struct matchers *matchers = allocate(1, sizeof *matchers + runs * sizeof *matchers->of_run);
    matchers->pattern = text ? pattern_new(text) : NULL;
    matchers->count = runs;
    return matchers;
}

void matchers_bind(struct matchers *matchers, size_t run, const struct profile *profile)
{
    matchers->of_run[run] = matcher_for(matchers->pattern, profile);
}

bool matchers_check(const struct matchers *matchers, struct error *error)
{
    const struct pattern *pattern = matchers->pattern;
    assert(pattern);
    if (failed(&pattern->limit_error))
        return fail(error, "%s", pattern->limit_error.text);
    for (size_t run = 0; run < matchers->count; run++)
        if (matchers->of_run[run].has_matched)
            return true;
    return !failed(&pattern->syntax_error) || fail(error, "%s", pattern->syntax_error.text);
}

void matchers_free(struct matchers *matchers)
{
    if (!matchers)
        return;
    for (size_t run = 0; run < matchers->count; run++)
        matcher_free(&matchers->of_run[run]);
    pattern_free(matchers->pattern);
    free(matchers);
}

bool *matcher_mark_procedures(const struct profile *profile, const text_list *patterns)
{
    bool *marked = allocate(profile->procedures.count, sizeof *marked);
    array_each (text, patterns) {
        struct matcher matcher = matcher_for(pattern_new(*text), profile);
        for (uint32_t procedure = 1; procedure < profile->procedures.count; procedure++)
            marked[procedure] |= matcher_procedure(&matcher, procedure);
        pattern_free(matcher.pattern);
        matcher_free(&matcher);
    }
    return marked;
}

bool matcher_finds_procedure(const struct profile *profile, const char *pattern)
{
    struct matchers *matchers = matchers_new(pattern, 1);
    matchers_bind(matchers, 0, profile);
    bool found = false;
    for (uint32_t procedure = 1; !found && procedure < profile->procedures.count; procedure++)
        found = matcher_procedure(matchers->of_run, procedure);
    found |= !matchers_check(matchers, &(struct error){0});
    matchers_free(matchers);
    return found;
}
