#include "study/pairing.h"

#include "base/array.h"
#include "base/buckets.h"
#include "base/memory.h"
#include "base/names.h"
#include "base/path.h"
#include "base/scan.h"
#include "model/code.h"
#include "model/profile.h"
#include "model/values.h"
#include "study/cost_table.h"
#include "study/part.h"
#include "study/run.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Each round pairs what the stricter ones before it left over. */
enum round { BY_NAME_FILE_AND_MODULE, BY_NAME_AND_FILE, BY_NAME, ROUNDS };

struct candidate {
    name_id key;
    int64_t line;   /* as written */
    int64_t offset; /* from the start of the procedure */
    uint32_t position;
};

typedef ARRAY(struct candidate) candidate_list;

struct pairer {
    const struct study *study;
    const struct part_list *lists;
    const double *above;
    uint32_t *twins[RUNS];
    struct names keys;
};

/* Cycles are numbered as they are found, so one goes by its first member's name. */
static const char *cycle_name(const struct profile *profile, uint32_t cycle)
{
    const char *first = NULL;
    struct ids members = buckets_get(&profile->graph.members, cycle);
    for (uint32_t i = 0; i < members.count; i++) {
        uint32_t procedure = profile->graph.nodes.items[members.at[i]].procedure;
        const char *name = profile_text(profile, profile->procedures.items[procedure].name);
        if (members.at[i] != cycle && (!first || strcmp(name, first) < 0))
            first = name;
    }
    return first;
}

static const char *base_name(const struct profile *profile, name_id path)
{
    return path_base(profile_text(profile, path));
}

static char *procedure_key(const struct profile *profile, const struct procedure *procedure,
                           enum round round)
{
    /* Some procedures are named after their own line. */
    const char *name = profile_text(profile, procedure->name);
    char line[16];
    snprintf(line, sizeof line, ":%u", procedure->place.line);
    size_t size = strlen(name) - (ends_with(name, line) ? strlen(line) : 0);
    return format_text("procedure\n%.*s\n%s\n%s", (int)size, name,
                       round < BY_NAME ? base_name(profile, procedure->place.file) : "",
                       round < BY_NAME_AND_FILE ? base_name(profile, procedure->module) : "");
}

static char *key_of(const struct profile *profile, const struct part *part, enum round round)
{
    const struct procedure *procedure = &profile->procedures.items[part->procedure];
    if (part->kind == KIND_CYCLE)
        return format_text("cycle\n%s", cycle_name(profile, part->node));
    if (kind_is_frame(part->kind))
        return procedure_key(profile, procedure, round);
    if (part->kind == KIND_FILE || part->kind == KIND_MODULE)
        return format_text("container\n%s", round == BY_NAME ? base_name(profile, part->name)
                                                             : profile_text(profile, part->name));
    return format_text("%d\n%s\n%s", part->kind, base_name(profile, part->place.file),
                       round < BY_NAME ? profile_text(profile, procedure->name) : "");
}

static int by_key_and_line(const void *left, const void *right)
{
    const struct candidate *a = left;
    const struct candidate *b = right;
    return a->key != b->key     ? ORDER(a->key, b->key)
           : a->line != b->line ? ORDER(a->line, b->line)
                                : ORDER(a->position, b->position);
}

static candidate_list list_candidates(struct pairer *pairer, const struct profile *profile,
                                      const struct part_list *list, size_t run, enum round round)
{
    candidate_list candidates = {0};
    for (uint32_t at = 0; at < list->parts.count; at++) {
        const struct part *part = &list->parts.items[at];
        if (pairer->twins[run][at] != NO_ID)
            continue;
        uint32_t around = !part_is_procedure(part) ? part->procedure
                          : part->parent           ? part->parent->procedure
                                                   : NO_PROCEDURE;
        struct place start = profile->procedures.items[around].place;
        int64_t line = part->place.line || !part_is_procedure(part)
                           ? part->place.line
                           : profile->procedures.items[part->procedure].place.line;
        char *key = key_of(profile, part, round);
        array_push(&candidates, (struct candidate){
                                    names_add(&pairer->keys, key, strlen(key)), line,
                                    line - (start.file == part->place.file ? start.line : 0), at});
        free(key);
    }
    array_sort(&candidates, by_key_and_line);
    return candidates;
}

struct range {
    const struct candidate *at, *end;
};

static void pair(struct pairer *pairer, const struct candidate *own, const struct candidate *theirs)
{
    pairer->twins[THIS_RUN][own->position] = theirs->position;
    pairer->twins[BASELINE][theirs->position] = own->position;
}

/* Whether only adding lines, or only removing some, turns the one range into the other. */
static bool is_edit_of(struct range own, struct range theirs)
{
    if (own.end - own.at != theirs.end - theirs.at)
        return false;
    bool grew = false;
    bool shrank = false;
    for (int64_t shift = 0; own.at < own.end; own.at++, theirs.at++) {
        int64_t next = own.at->offset - theirs.at->offset;
        grew |= next > shift;
        shrank |= next < shift;
        shift = next;
    }
    return !(grew && shrank);
}

static void pair_by_offset(struct pairer *pairer, struct range own, struct range theirs)
{
    while (own.at < own.end && theirs.at < theirs.end) {
        if (own.at->offset == theirs.at->offset)
            pair(pairer, own.at++, theirs.at++);
        else if (own.at->offset < theirs.at->offset)
            own.at++;
        else
            theirs.at++;
    }
}

static void pair_in_order(struct pairer *pairer, struct range own, struct range theirs)
{
    while (own.at < own.end && theirs.at < theirs.end) {
        if (pairer->twins[THIS_RUN][own.at->position] != NO_ID)
            own.at++;
        else if (pairer->twins[BASELINE][theirs.at->position] != NO_ID)
            theirs.at++;
        else
            pair(pairer, own.at++, theirs.at++);
    }
}

static double cost_of(const struct pairer *pairer, size_t at, const struct candidate *candidate)
{
    const struct study *study = pairer->study;
    uint32_t metric = study->first_metric;
    if (metric == NO_ID || study->roles.items[metric].baseline == NO_ID)
        return 0;
    const struct run *run = &study->runs[at];
    struct cost_reader reader = cost_reader_for(run);
    double *table = cost_table_new(&reader);
    methods_of(run)->measure(&reader, &pairer->lists[at].parts.items[candidate->position],
                             pairer->above + study->offsets[at], table);
    run_evaluate(run, table, false);
    uint32_t own = at == BASELINE ? study->roles.items[metric].baseline : metric;
    double cost = table[column_of(own, INCLUSIVE) - study->offsets[at]];
    free(table);
    return isnan(cost) ? 0 : cost;
}

/* Lines 10 and 20 against 20 and 30 may be an edit, or a stray sample in each run of one program.
 * The reading under which more of the cost stays the same is the likelier. */
static bool agrees_better_in_order(const struct pairer *pairer, struct range own,
                                   struct range theirs)
{
    double in_order = 0;
    double by_offset = 0;
    const struct candidate *same = theirs.at;
    for (ptrdiff_t i = 0; own.end - own.at > 1 && i < own.end - own.at; i++) {
        double cost = cost_of(pairer, THIS_RUN, &own.at[i]);
        in_order += fmin(cost, cost_of(pairer, BASELINE, &theirs.at[i]));
        while (same < theirs.end && same->offset < own.at[i].offset)
            same++;
        if (same < theirs.end && same->offset == own.at[i].offset)
            by_offset += fmin(cost, cost_of(pairer, BASELINE, same++));
    }
    return in_order >= by_offset;
}

static struct range range_of_key(struct range *rest, name_id key)
{
    while (rest->at < rest->end && rest->at->key < key)
        rest->at++;
    struct range range = {rest->at, rest->at};
    while (range.end < rest->end && range.end->key == key)
        range.end++;
    rest->at = range.end;
    return range;
}

static void pair_round(struct pairer *pairer, enum round round, struct range own_rest,
                       struct range their_rest)
{
    while (own_rest.at < own_rest.end) {
        name_id key = own_rest.at->key;
        /* A line that is sampled in one run only is no other line in disguise. */
        bool is_line = pairer->lists[THIS_RUN].parts.items[own_rest.at->position].kind == KIND_LINE;
        struct range own = range_of_key(&own_rest, key);
        struct range theirs = range_of_key(&their_rest, key);
        bool in_order = !is_line ? own.end - own.at == theirs.end - theirs.at
                                 : round == BY_NAME_FILE_AND_MODULE && is_edit_of(own, theirs);
        in_order = in_order && agrees_better_in_order(pairer, own, theirs);
        if (!in_order)
            pair_by_offset(pairer, own, theirs);
        if (in_order || !is_line)
            pair_in_order(pairer, own, theirs);
    }
}

uint32_t *pair_parts(const struct study *study, const struct part_list lists[RUNS],
                     const double *above)
{
    struct pairer pairer = {study, lists, .above = above};
    for (size_t run = 0; run < RUNS; run++) {
        pairer.twins[run] = allocate(lists[run].parts.count, sizeof(uint32_t));
        memset(pairer.twins[run], 0xff, lists[run].parts.count * sizeof(uint32_t));
    }
    for (enum round round = 0; round < ROUNDS; round++) {
        candidate_list own = list_candidates(&pairer, study->runs[THIS_RUN].profile,
                                             &lists[THIS_RUN], THIS_RUN, round);
        candidate_list theirs = list_candidates(&pairer, study->runs[BASELINE].profile,
                                                &lists[BASELINE], BASELINE, round);
        if (own.count && theirs.count)
            pair_round(&pairer, round, (struct range){own.items, own.items + own.count},
                       (struct range){theirs.items, theirs.items + theirs.count});
        array_free(&own);
        array_free(&theirs);
    }
    names_free(&pairer.keys);
    free(pairer.twins[BASELINE]);
    return pairer.twins[THIS_RUN];
}
