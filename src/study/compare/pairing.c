/* The parts of each run are paired with the rows that the runs before it have made.
 *
 * For example, this run has loops at solve.c:12 and :30 in `solve`, which starts at line 10. In the
 * baseline they are at :17 and :33, and `solve` starts at 15. All four have the key "loop, solve.c,
 * solve", and their offsets in `solve` are 2 and 20 against 2 and 18. Both runs have two, so they
 * are paired in order. If one run had a third loop, equal offsets would be paired first. */
#include "study/compare/pairing.h"

#include "base/array.h"
#include "base/error.h"
#include "base/index.h"
#include "base/memory.h"
#include "base/names.h"
#include "base/path.h"
#include "base/progress.h"
#include "base/scan.h"
#include "base/text.h"
#include "model/code.h"
#include "model/profile.h"
#include "model/values.h"
#include "study/compare/renames.h"
#include "study/run.h"
#include "study/shapes/cost_table.h"
#include "study/shapes/instruction_parts.h"
#include "study/shapes/part.h"
#include "study/shapes/shape.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Each round pairs what the stricter ones before it left over. */
enum round { BY_NAME_FILE_AND_MODULE, BY_NAME_AND_FILE, BY_NAME, ROUNDS };

struct candidate {
    name_id key;
    int64_t line;   /* the line number in the file */
    int64_t offset; /* from the start of the procedure */
    uint32_t position;
};

typedef ARRAY(struct candidate) candidate_list;

/* The two lists to pair: the rows so far, each given by its first part, and the parts of the next
 * run. */
enum { ROWS, NEXT_RUN, HALVES };

struct entry {
    const struct run *run;
    const struct part *part;
    uint32_t partner; /* its position in the other list, or NO_ID */
};

struct pairer {
    const struct study *study;
    const double *above;
    struct progress_meter *meter;
    ARRAY(struct entry) halves[HALVES];
    struct names keys;
};

/* Cycles have different numbers in each run, so a cycle is identified by a member's name. */
static const char *cycle_name(const struct profile *profile, uint32_t cycle)
{
    return profile_text(profile, map_get(&profile->graph.cycle_names, cycle));
}

static const char *base_name(const struct profile *profile, name_id path)
{
    return path_base(profile_text(profile, path));
}

static char *procedure_key(const struct run *run, const struct procedure *procedure,
                           enum round round)
{
    /* A name that ends in the procedure's own line number is compared without that number. */
    const struct profile *profile = run->profile;
    const char *own = profile_text(profile, procedure->name);
    char *name = round == BY_NAME ? renames_apply(run, own) : format_text("%s", own);
    char line[16];
    snprintf(line, sizeof line, ":%u", procedure->place.line);
    size_t size = strlen(name) - (ends_with(name, line) ? strlen(line) : 0);
    char *module = renames_apply(run, base_name(profile, procedure->module));
    char *key = format_text("procedure\n%.*s\n%s\n%s", (int)size, name,
                            round != BY_NAME ? base_name(profile, procedure->place.file) : "",
                            round == BY_NAME_FILE_AND_MODULE ? module : "");
    free(module);
    free(name);
    return key;
}

/* Instructions of two builds are paired only if they have the same procedure, offset and
 * mnemonic. */
static char *instruction_key(const struct run *run, const struct part *part, const char *host)
{
    const char *text = profile_text(run->profile, part->name);
    return format_text("instruction\n%s\n%" PRIx64 "\n%.*s", host,
                       instruction_of_part(run, part)->offset, (int)strcspn(text, " "), text);
}

/* Returns a new string that is equal for parts that may be paired in this round. */
static char *key_for(const struct run *run, const struct part *part, enum round round)
{
    const struct profile *profile = run->profile;
    const struct procedure *procedure = &profile->procedures.items[part->procedure];
    if (part->kind == KIND_CYCLE)
        return format_text("cycle\n%s", cycle_name(profile, part->node));
    if (part->kind == KIND_INSTRUCTION)
        return instruction_key(run, part, profile_text(profile, procedure->name));
    if (kind_is_frame(part->kind))
        return procedure_key(run, procedure, round);
    if (part->kind == KIND_MODULE && round == BY_NAME)
        return renames_apply(run, base_name(profile, part->name));
    if (kind_is_group(part->kind))
        return format_text("container\n%s", round == BY_NAME ? base_name(profile, part->name)
                                                             : profile_text(profile, part->name));
    return format_text("%d\n%s\n%s", part->kind, base_name(profile, part->place.file),
                       round != BY_NAME ? profile_text(profile, procedure->name) : "");
}

static int by_key_and_line(const void *left, const void *right)
{
    const struct candidate *a = left;
    const struct candidate *b = right;
    return a->key != b->key     ? ORDER(a->key, b->key)
           : a->line != b->line ? ORDER(a->line, b->line)
                                : ORDER(a->position, b->position);
}

static candidate_list list_candidates(struct pairer *pairer, size_t half, enum round round)
{
    candidate_list candidates = {0};
    for (uint32_t at = 0; at < pairer->halves[half].count && meter_step(pairer->meter, 1); at++) {
        struct entry entry = pairer->halves[half].items[at];
        const struct profile *profile = entry.run->profile;
        const struct part *part = entry.part;
        if (entry.partner != NO_ID)
            continue;
        uint32_t around = !part_is_procedure(part) ? part->procedure
                          : part->parent           ? part->parent->procedure
                                                   : NO_PROCEDURE;
        struct place start = profile->procedures.items[around].place;
        int64_t line = part->place.line || !part_is_procedure(part)
                           ? part->place.line
                           : profile->procedures.items[part->procedure].place.line;
        /* A saved pprof file has replaced invalid UTF-8 in its names, so do the same here. */
        char *raw_key = key_for(entry.run, part, round);
        char *key = text_valid(raw_key);
        free(raw_key);
        array_push(&candidates, (struct candidate){
                                    names_add(&pairer->keys, key, strlen(key)), line,
                                    line - (start.file == part->place.file ? start.line : 0), at});
        free(key);
    }
    if (failed(pairer->meter->error))
        candidates.count = 0;
    array_sort(&candidates, by_key_and_line);
    return candidates;
}

struct range {
    const struct candidate *at, *end;
};

static void pair(struct pairer *pairer, const struct candidate *own, const struct candidate *theirs)
{
    pairer->halves[ROWS].items[own->position].partner = theirs->position;
    pairer->halves[NEXT_RUN].items[theirs->position].partner = own->position;
}

/* Whether the two ranges could differ just because source lines were inserted, or just because some
 * were deleted. */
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
        if (pairer->halves[ROWS].items[own.at->position].partner != NO_ID)
            own.at++;
        else if (pairer->halves[NEXT_RUN].items[theirs.at->position].partner != NO_ID)
            theirs.at++;
        else
            pair(pairer, own.at++, theirs.at++);
    }
}

static double cost_of(const struct pairer *pairer, size_t half, const struct candidate *candidate)
{
    struct entry entry = pairer->halves[half].items[candidate->position];
    const struct run *run = entry.run;
    if (run->first_metric == NO_ID)
        return 0;
    struct cost_reader reader = cost_reader_for(run);
    double *table = cost_table_new(&reader);
    methods_for_part(run, entry.part)
        ->measure(&reader, entry.part, pairer->above + run->offset, table);
    run_evaluate(run, table, false);
    double cost = table[column_of(run->first_metric, INCLUSIVE) - run->offset];
    free(table);
    return isnan(cost) ? 0 : cost;
}

/* Lines 10 and 20 against 20 and 30 may mean that the source was edited, or that each run has a
 * stray sample on another line. This picks the pairing under which more of the cost stays the
 * same. */
static bool agrees_better_in_order(const struct pairer *pairer, struct range own,
                                   struct range theirs)
{
    double in_order = 0;
    double by_offset = 0;
    const struct candidate *same = theirs.at;
    for (ptrdiff_t i = 0; own.end - own.at > 1 && i < own.end - own.at; i++) {
        double cost = cost_of(pairer, ROWS, &own.at[i]);
        in_order += fmin(cost, cost_of(pairer, NEXT_RUN, &theirs.at[i]));
        while (same < theirs.end && same->offset < own.at[i].offset)
            same++;
        if (same < theirs.end && same->offset == own.at[i].offset)
            by_offset += fmin(cost, cost_of(pairer, NEXT_RUN, same++));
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
    while (own_rest.at < own_rest.end && meter_step(pairer->meter, 1)) {
        name_id key = own_rest.at->key;
        /* Lines often have samples in one run only, so leftover lines are not paired with each
         * other. */
        bool is_line = pairer->halves[ROWS].items[own_rest.at->position].part->kind == KIND_LINE;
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

static void find_partners(struct pairer *pairer)
{
    for (enum round round = 0; round < ROUNDS; round++) {
        candidate_list own = list_candidates(pairer, ROWS, round);
        candidate_list theirs = list_candidates(pairer, NEXT_RUN, round);
        if (own.count && theirs.count)
            pair_round(pairer, round, (struct range){own.items, own.items + own.count},
                       (struct range){theirs.items, theirs.items + theirs.count});
        array_free(&own);
        array_free(&theirs);
    }
}

part_table pair_parts(const struct study *study, const struct part_list *lists, const double *above,
                      struct progress_meter *meter)
{
    struct pairer pairer = {study, above, .meter = meter};
    part_table table = {0};
    size_t runs = study->run_count;
    for (size_t run = 0; run < runs; run++) {
        pairer.halves[NEXT_RUN].count = 0;
        array_each (part, &lists[run].parts)
            array_push(&pairer.halves[NEXT_RUN], (struct entry){&study->runs[run], part, NO_ID});
        array_each (row, &pairer.halves[ROWS])
            row->partner = NO_ID;
        if (pairer.halves[ROWS].count && pairer.halves[NEXT_RUN].count)
            find_partners(&pairer);
        array_each (entry, &pairer.halves[NEXT_RUN]) {
            size_t row = entry->partner != NO_ID ? entry->partner : pairer.halves[ROWS].count;
            if (entry->partner == NO_ID)
                array_push(&pairer.halves[ROWS], *entry);
            array_extend(&table, (row + 1) * runs);
            assert(table.items);
            table.items[row * runs + run] = entry->part;
        }
    }
    array_free(&pairer.halves[ROWS]);
    array_free(&pairer.halves[NEXT_RUN]);
    names_free(&pairer.keys);
    return table;
}
