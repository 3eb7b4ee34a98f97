/* The parts of each run are paired with the rows that the runs before it have made.
 *
 * For example, this run has loops at solve.c:12 and :30 in `solve`, which starts at line 10. In the
 * baseline they are at :17 and :33, and `solve` starts at 15. All four have the key "loop, solve.c,
 * solve", and their offsets in `solve` are 2 and 20 against 2 and 18. Both runs have two, so they
 * are paired in order, unless their costs agree better by offset. If one run had a third loop,
 * equal offsets would be paired first. */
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
#include "model/unit.h"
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

/* Pairing runs in rounds. Each round pairs the parts that the stricter rounds before it left
 * unpaired. */
enum round { BY_NAME_FILE_AND_MODULE, BY_NAME_AND_FILE, BY_NAME, ROUND_COUNT };

/* A part that has no partner yet. */
struct candidate {
    name_id key;
    int64_t line;      /* the line number in the file */
    int64_t offset;    /* in lines, from the start of the procedure */
    uint32_t position; /* in its list of entries */
};

typedef ARRAY(struct candidate) candidate_list;

/* The two lists to pair: the rows so far, each given by its first part, and the parts of the next
 * run. */
enum { ROWS, NEXT_RUN, LIST_COUNT };

struct entry {
    const struct run *run;
    const struct part *part;
    uint32_t partner; /* its position in the other list, or NO_ID */
};

struct pairer {
    const struct study *study;
    const double *parent_values;
    struct progress_meter *meter;
    ARRAY(struct entry) lists[LIST_COUNT];
    struct names keys;
};

/* Cycles have different numbers in each run, so a cycle is identified by a member's name. */
static const char *cycle_name(const struct profile *profile, uint32_t cycle)
{
    return profile_text(profile, map_get(&profile->graph.cycle_names, cycle));
}

static const char *base_name(const struct profile *profile, name_id path)
{
    return path_basename(profile_text(profile, path));
}

static char *procedure_key(const struct run *run, const struct procedure *procedure,
                           enum round round)
{
    const struct profile *profile = run->profile;
    const char *original = profile_text(profile, procedure->name);
    char *name = round == BY_NAME ? renames_apply(run, original) : format_text("%s", original);
    /* A name that ends in the procedure's own line number is compared without that number. */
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
static char *instruction_key(const struct run *run, const struct part *part,
                             const char *procedure_name)
{
    const char *text = profile_text(run->profile, part->name);
    return format_text("instruction\n%s\n%" PRIx64 "\n%.*s", procedure_name,
                       instruction_of_part(run, part)->offset, (int)strcspn(text, " "), text);
}

/* Returns a new string that is equal for parts that may be paired in this round. */
static char *make_key(const struct run *run, const struct part *part, enum round round)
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
    return a->key != b->key     ? COMPARE(a->key, b->key)
           : a->line != b->line ? COMPARE(a->line, b->line)
                                : COMPARE(a->position, b->position);
}

static candidate_list list_candidates(struct pairer *pairer, size_t list, enum round round)
{
    candidate_list candidates = {0};
    for (uint32_t at = 0; at < pairer->lists[list].count && meter_step(pairer->meter, 1); at++) {
        struct entry entry = pairer->lists[list].items[at];
        const struct profile *profile = entry.run->profile;
        const struct part *part = entry.part;
        if (entry.partner != NO_ID)
            continue;
        /* A call's line lies in its caller, so its offset counts from the caller's start. */
        uint32_t enclosing = !part_is_procedure(part) ? part->procedure
                             : part->parent           ? part->parent->procedure
                                                      : NO_PROCEDURE;
        struct place start = profile->procedures.items[enclosing].place;
        int64_t line = part->place.line || !part_is_procedure(part)
                           ? part->place.line
                           : profile->procedures.items[part->procedure].place.line;
        /* A saved pprof file has replaced invalid UTF-8 in its names, so do the same here. */
        char *raw_key = make_key(entry.run, part, round);
        char *key = text_to_valid_utf8(raw_key);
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

static void set_partners(struct pairer *pairer, const struct candidate *row,
                         const struct candidate *part)
{
    pairer->lists[ROWS].items[row->position].partner = part->position;
    pairer->lists[NEXT_RUN].items[part->position].partner = row->position;
}

/* Whether the two ranges could differ just because source lines were inserted, or just because some
 * were deleted. */
static bool is_shifted_one_way(struct range rows, struct range parts)
{
    if (rows.end - rows.at != parts.end - parts.at)
        return false;
    bool grew = false;
    bool shrank = false;
    for (int64_t shift = 0; rows.at < rows.end; rows.at++, parts.at++) {
        int64_t next = rows.at->offset - parts.at->offset;
        grew |= next > shift;
        shrank |= next < shift;
        shift = next;
    }
    return !(grew && shrank);
}

static void pair_by_offset(struct pairer *pairer, struct range rows, struct range parts)
{
    while (rows.at < rows.end && parts.at < parts.end) {
        if (rows.at->offset == parts.at->offset)
            set_partners(pairer, rows.at++, parts.at++);
        else if (rows.at->offset < parts.at->offset)
            rows.at++;
        else
            parts.at++;
    }
}

static void pair_in_order(struct pairer *pairer, struct range rows, struct range parts)
{
    while (rows.at < rows.end && parts.at < parts.end) {
        if (pairer->lists[ROWS].items[rows.at->position].partner != NO_ID)
            rows.at++;
        else if (pairer->lists[NEXT_RUN].items[parts.at->position].partner != NO_ID)
            parts.at++;
        else
            set_partners(pairer, rows.at++, parts.at++);
    }
}

static double candidate_cost(const struct pairer *pairer, size_t list,
                             const struct candidate *candidate)
{
    struct entry entry = pairer->lists[list].items[candidate->position];
    const struct run *run = entry.run;
    if (run->first_metric == NO_ID)
        return 0;
    struct cost_reader reader = cost_reader_for(run);
    double *table = cost_table_new(&reader);
    methods_for_part(run, entry.part)
        ->measure(&reader, entry.part, pairer->parent_values + run->offset, table);
    run_evaluate(run, table, false);
    double cost = table[column_index(run->first_metric, INCLUSIVE) - run->offset];
    free(table);
    const struct metric *metrics = pairer->study->metrics.items;
    double factor =
        unit_factor(metrics[run->first_metric].unit, metrics[pairer->study->first_metric].unit);
    return isnan(cost) ? 0 : cost * factor;
}

/* If one run has lines 10 and 20 and the other has 20 and 30, the source may have been edited, or
 * each run may have a stray sample on another line. Returns whether pairing in order leaves at
 * least as much cost unchanged as pairing by offset. */
static bool agrees_better_in_order(const struct pairer *pairer, struct range rows,
                                   struct range parts)
{
    double in_order = 0;
    double by_offset = 0;
    const struct candidate *same = parts.at;
    for (ptrdiff_t i = 0; rows.end - rows.at > 1 && i < rows.end - rows.at; i++) {
        double cost = candidate_cost(pairer, ROWS, &rows.at[i]);
        in_order += fmin(cost, candidate_cost(pairer, NEXT_RUN, &parts.at[i]));
        while (same < parts.end && same->offset < rows.at[i].offset)
            same++;
        if (same < parts.end && same->offset == rows.at[i].offset)
            by_offset += fmin(cost, candidate_cost(pairer, NEXT_RUN, same++));
    }
    return in_order >= by_offset;
}

static struct range next_range_with_key(struct range *rest, name_id key)
{
    while (rest->at < rest->end && rest->at->key < key)
        rest->at++;
    struct range range = {rest->at, rest->at};
    while (range.end < rest->end && range.end->key == key)
        range.end++;
    rest->at = range.end;
    return range;
}

static void pair_round(struct pairer *pairer, enum round round, struct range remaining_rows,
                       struct range remaining_parts)
{
    while (remaining_rows.at < remaining_rows.end && meter_step(pairer->meter, 1)) {
        name_id key = remaining_rows.at->key;
        /* Lines often have samples in one run only, so leftover lines are not paired with each
         * other. */
        bool is_line =
            pairer->lists[ROWS].items[remaining_rows.at->position].part->kind == KIND_LINE;
        struct range rows = next_range_with_key(&remaining_rows, key);
        struct range parts = next_range_with_key(&remaining_parts, key);
        bool could_be_in_order =
            is_line ? round == BY_NAME_FILE_AND_MODULE && is_shifted_one_way(rows, parts)
                    : rows.end - rows.at == parts.end - parts.at;
        bool in_order = could_be_in_order && agrees_better_in_order(pairer, rows, parts);
        if (!in_order)
            pair_by_offset(pairer, rows, parts);
        if (in_order || !is_line)
            pair_in_order(pairer, rows, parts);
    }
}

static void find_partners(struct pairer *pairer)
{
    for (enum round round = 0; round < ROUND_COUNT; round++) {
        candidate_list rows = list_candidates(pairer, ROWS, round);
        candidate_list parts = list_candidates(pairer, NEXT_RUN, round);
        if (rows.count && parts.count)
            pair_round(pairer, round, (struct range){rows.items, rows.items + rows.count},
                       (struct range){parts.items, parts.items + parts.count});
        array_free(&rows);
        array_free(&parts);
    }
}

part_table pair_parts(const struct study *study, const struct part_list *lists,
                      const double *parent_values, struct progress_meter *meter)
{
    struct pairer pairer = {study, parent_values, .meter = meter};
    part_table table = {0};
    size_t runs = study->run_count;
    for (size_t run = 0; run < runs; run++) {
        pairer.lists[NEXT_RUN].count = 0;
        array_each (part, &lists[run].parts)
            array_push(&pairer.lists[NEXT_RUN], (struct entry){&study->runs[run], part, NO_ID});
        array_each (row, &pairer.lists[ROWS])
            row->partner = NO_ID;
        if (pairer.lists[ROWS].count && pairer.lists[NEXT_RUN].count)
            find_partners(&pairer);
        array_each (entry, &pairer.lists[NEXT_RUN]) {
            size_t row = entry->partner != NO_ID ? entry->partner : pairer.lists[ROWS].count;
            if (entry->partner == NO_ID)
                array_push(&pairer.lists[ROWS], *entry);
            array_extend(&table, (row + 1) * runs);
            assert(table.items);
            table.items[row * runs + run] = entry->part;
        }
    }
    array_free(&pairer.lists[ROWS]);
    array_free(&pairer.lists[NEXT_RUN]);
    names_free(&pairer.keys);
    return table;
}
