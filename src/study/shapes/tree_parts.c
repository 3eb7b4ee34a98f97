/* A part's members are scopes in preorder.
 *
 * In the callers view, the members of every row are frames of the top row's procedure. A member's
 * tag (`called_frames`) is the frame on its stack that this row's procedure called. For the stack
 * main > solve > dot, the row of main under dot has the frame of dot as its member, and the frame
 * of solve as the tag. */
#include "study/shapes/tree_parts.h"

#include "base/array.h"
#include "base/index.h"
#include "match/matcher.h"
#include "model/code.h"
#include "model/instructions.h"
#include "model/profile.h"
#include "model/tree.h"
#include "model/values.h"
#include "study/run.h"
#include "study/shapes/cost_table.h"
#include "study/shapes/grouper.h"
#include "study/shapes/part.h"
#include "study/shapes/tree_classes.h"
#include "study/shapes/tree_matches.h"

#include <assert.h>
#include <math.h>

static const struct scope *scopes_of(const struct run *run)
{
    return run->profile->tree.items;
}

/* Returns the next scope in preorder, but skips the subtree of `at` if it is a frame. A loop over
 * this visits a frame's own loops and lines, and its direct callees. */
static uint32_t next_in_frame(const struct scope *scopes, uint32_t at)
{
    return kind_is_frame(scopes[at].kind) ? scopes[at].end : at + 1;
}

static void add_contexts(struct grouper *grouper, uint32_t parent)
{
    const struct scope *scopes = scopes_of(grouper->run);
    for (uint32_t at = parent + 1; at < scopes[parent].end; at = scopes[at].end) {
        const struct scope *scope = &scopes[at];
        struct part prototype = {.type = ROW_CONTEXT,
                                 .kind = scope->kind,
                                 .procedure = scope->procedure,
                                 .name = scope->name,
                                 .place = scope->place};
        if (scope->kind != KIND_FLAT_ONLY_LINE)
            group(grouper, at, &prototype, at, 0);
    }
}

static void add_procedure(struct grouper *grouper, enum row_type type, uint32_t scope,
                          struct place site, uint32_t member, uint32_t called)
{
    const struct scope *frame = &scopes_of(grouper->run)[scope];
    struct part prototype = {.type = type,
                             .kind = kind_is_frame(frame->kind) ? frame->kind : KIND_PROCEDURE,
                             .procedure = frame->procedure,
                             .place = site};
    group(grouper, frame->procedure, &prototype, member, called);
}

/* Adds an outermost line to its own row, and a call to the row of the line that makes it. Other
 * scopes are ignored, and so are calls if their line is unknown or the profile has no callers. */
static void add_to_line(struct grouper *grouper, uint32_t at)
{
    const scope_list *tree = &grouper->run->profile->tree;
    const struct scope *scope = &tree->items[at];
    bool is_call = kind_is_frame(scope->kind) || scope->kind == KIND_CALL;
    if (is_call ? scope->place.line && !grouper->run->profile->why_no_calls
                : tree_is_outermost_line(tree, at))
        group_by_line(grouper, tree->items[scope->parent].procedure, scope->place, at, 0);
}

static bool has_cost_without_line(const struct run *run, uint32_t at)
{
    const scope_list *tree = &run->profile->tree;
    return kind_is_frame(tree->items[at].kind) && !tree_frame_has_lines(run->profile, at) &&
           run_has_own_cost(run, at);
}

static void add_all_lines(struct grouper *grouper, const char *only_file)
{
    const struct run *run = grouper->run;
    const struct scope *scopes = scopes_of(run);
    name_id file = only_file ? profile_intern_printf(run->loaded, "%s", only_file) : NO_NAME;
    for (uint32_t at = 1; at < run->profile->tree.count; at++) {
        if (!only_file || scopes[at].place.file == file)
            add_to_line(grouper, at);
        if (!only_file && has_cost_without_line(run, at))
            group_by_line(grouper, scopes[at].procedure, (struct place){0}, at, 0);
    }
}

static void add_containers(struct grouper *grouper, enum grouping grouping)
{
    const struct profile *profile = grouper->run->profile;
    bool by_lines = grouping == BY_FILE && profile->files_follow_lines;
    for (uint32_t at = 1; at < profile->tree.count; at++) {
        const struct scope *scope = &profile->tree.items[at];
        const struct procedure *procedure = &profile->procedures.items[scope->procedure];
        name_id container = grouping == BY_FILE ? procedure->place.file : procedure->module;
        if (by_lines ? tree_is_outermost_line(&profile->tree, at) : kind_is_frame(scope->kind))
            group_by_container(grouper, grouping, by_lines ? scope->place.file : container, at);
    }
}

static void list_top(struct run *run, const struct layout *layout, struct part_list *list)
{
    struct grouper grouper = grouper_for(run, NULL, list);
    if (layout->kind == VIEW_TREE) {
        add_contexts(&grouper, 0);
    } else if (layout->kind == VIEW_FLAT && layout->grouping == BY_LINE) {
        add_all_lines(&grouper, layout->only_file);
    } else if (layout->kind == VIEW_FLAT && layout->grouping != BY_PROCEDURE) {
        add_containers(&grouper, layout->grouping);
    } else {
        enum row_type type = layout->kind == VIEW_FLAT      ? ROW_FLAT
                             : layout->kind == VIEW_CALLERS ? ROW_CALLER
                                                            : ROW_CALLEE;
        for (uint32_t at = 1; at < run->profile->tree.count; at++)
            if (kind_is_frame(scopes_of(run)[at].kind))
                add_procedure(&grouper, type, at, (struct place){0}, at, 0);
    }
    grouper_finish(&grouper);
}

static void add_children_of(struct grouper *grouper, const struct part *part, uint32_t position)
{
    const scope_list *tree = &grouper->run->profile->tree;
    const struct scope *scopes = tree->items;
    uint32_t member = part->members[position];
    if (part->type == ROW_CONTEXT) {
        add_contexts(grouper, member);
    } else if (part->type == ROW_GROUP) {
        add_procedure(grouper, ROW_FLAT, member, (struct place){0}, member, 0);
    } else if (part->type == ROW_CALLER) {
        uint32_t called = tree_frame_of_caller(tree, part, position);
        uint32_t caller = tree_caller(tree, called);
        if (caller)
            add_procedure(grouper, ROW_CALLER, caller, scopes[called].place, member, called);
    } else if (part->type == ROW_CALLEE) {
        for (uint32_t at = member + 1; at < scopes[member].end; at = next_in_frame(scopes, at))
            if (kind_is_frame(scopes[at].kind))
                add_procedure(grouper, ROW_CALLEE, at, scopes[at].place, at, 0);
    } else if (part->type == ROW_FLAT && !kind_is_frame(scopes[member].kind)) {
        /* With files_follow_lines, the members of a file's procedure are lines. */
        add_to_line(grouper, member);
    } else if (part->type == ROW_FLAT) {
        for (uint32_t at = member + 1; at < scopes[member].end; at = next_in_frame(scopes, at))
            add_to_line(grouper, at);
    }
}

static void list_sites(struct run *run, const struct part *part, struct part_list *list)
{
    struct grouper grouper = grouper_for(run, part->parent, list);
    struct part prototype = *part;
    for (uint32_t i = 0; i < part->count; i++) {
        prototype.place =
            scopes_of(run)[(part->type == ROW_CALLER ? part->called_frames : part->members)[i]]
                .place;
        group(&grouper, map_key(prototype.place.file, prototype.place.line), &prototype,
              part->members[i], part->called_frames[i]);
    }
    grouper_finish(&grouper);
}

static bool shows_as_child(const struct part *part, const struct scope *scope)
{
    if (part->type == ROW_CONTEXT)
        return scope->kind != KIND_FLAT_ONLY_LINE;
    if (part->type == ROW_CALLEE)
        return kind_is_frame(scope->kind);
    return scope->place.line && (kind_is_frame(scope->kind) || kind_is_line(scope->kind));
}

static bool has_children(struct run *run, const struct part *part)
{
    const scope_list *tree = &run->profile->tree;
    const struct scope *scopes = tree->items;
    if (part->type == ROW_GROUP || part->type == ROW_LINE || part->type == ROW_NO_LINE)
        return part->type == ROW_GROUP;
    for (uint32_t i = 0; i < part->count; i++) {
        uint32_t member = part->members[i];
        if (part->type == ROW_CALLER) {
            if (tree_caller(tree, tree_frame_of_caller(tree, part, i)))
                return true;
            continue;
        }
        /* Under a file, a procedure's members may be its lines in that file. */
        if (part->type == ROW_FLAT && !kind_is_frame(scopes[member].kind))
            return true;
        for (uint32_t at = member + 1; at < scopes[member].end; at = next_in_frame(scopes, at))
            if (shows_as_child(part, &scopes[at]))
                return true;
    }
    return false;
}

static void list_children(struct run *run, const struct part *part, struct part_list *list)
{
    struct grouper grouper = grouper_for(run, part, list);
    /* A procedure that has instructions but no source lines has nothing to open into. */
    bool opens =
        part->type != ROW_FLAT || !run->profile->instructions->all.count || has_children(run, part);
    for (uint32_t i = 0; opens && i < part->count; i++)
        add_children_of(&grouper, part, i);
    grouper_finish(&grouper);
}

/* Prefetches the data of later members. A procedure's frames are scattered over the tree, so cache
 * misses would dominate the time. GCC drops the call unless it is inlined. */
static inline __attribute__((always_inline)) void prefetch_members(const struct run *run,
                                                                   const uint32_t *member)
{
    const struct values *values = run->values;
    uint32_t far = member[MEMBERS_AHEAD];
    __builtin_prefetch(&scopes_of(run)[far].end);
    if (far < values->ranges.count)
        __builtin_prefetch(&values->ranges.items[far]);
    values_prefetch(values, member[MEMBERS_AHEAD / 2]);
}

/* Adds up the part's members. Inclusive values come only from members that are not nested in
 * another member, so recursion counts once. */
static unsigned measure(const struct cost_reader *reader, const struct part *part,
                        const double *parent_table, double *table)
{
    (void)parent_table;
    const struct scope *scopes = scopes_of(reader->run);
    uint32_t covered_end = 0;
    for (uint32_t i = 0; i < part->count; i++) {
        uint32_t member = part->members[i];
        assert(!i || part->members[i - 1] <= member);
        prefetch_members(reader->run, &part->members[i]);
        unsigned mask =
            part_counts_calls(part) ? READ_ALL_COLUMNS : READ_INCLUSIVE | READ_EXCLUSIVE;
        /* A call adds to its line's inclusive cost only. */
        if (part->type == ROW_LINE && !kind_is_line(scopes[member].kind))
            mask = READ_INCLUSIVE;
        if (member < covered_end || part->type == ROW_NO_LINE)
            mask &= ~(unsigned)READ_INCLUSIVE;
        else
            covered_end = scopes[member].end;
        cost_table_add(reader, member, mask, table);
    }
    if (part->type == ROW_NO_LINE)
        cost_table_add_exclusive_to_inclusive(reader, table);
    if (part->type == ROW_GROUP && part->count > 1 && reader->run->roots_overlap)
        cost_table_fill(reader, table, INCLUSIVE, NAN);
    return part->count > 1 ? MERGED : 0;
}

static void list_places(const struct profile *profile, uint32_t procedure, placed_slots *places)
{
    const scope_list *tree = &profile->tree;
    for (uint32_t at = 1; at < tree->count; at++) {
        const struct scope *scope = &tree->items[at];
        if (scope->procedure == procedure &&
            (scope->kind == KIND_LOOP || tree_is_outermost_line(tree, at)))
            array_push(places,
                       (struct placed_slot){at, scope->kind == KIND_LOOP ? KIND_LOOP : KIND_LINE,
                                            scope->place});
    }
}

/* Whether the tree has call counts. If it has any, some are assumed to be near its start, so the
 * rest of a huge tree is not searched. */
static bool counts_calls(const struct profile *profile)
{
    enum { MAX_SLOTS_SEARCHED = 1 << 17 };
    for (uint32_t slot = 0; slot < profile->tree.count && slot < MAX_SLOTS_SEARCHED; slot++)
        values_each (cell, &profile->values, slot)
            if (cell.column == CALLS_COLUMN)
                return true;
    return false;
}

static size_t count_scopes(const struct profile *profile)
{
    return profile->tree.count - 1;
}

const struct shape_methods tree_methods = {
    .list_top = list_top,
    .list_children = list_children,
    .list_sites = list_sites,
    .has_children = has_children,
    .leads_to_match = tree_leads_to_match,
    .count_inside = tree_count_inside,
    .cost_of_matches = tree_cost_of_matches,
    .measure = measure,
    .reduce = tree_reduce,
    .list_charges = tree_list_charges,
    .list_places = list_places,
    .counts_calls = counts_calls,
    .count_elements = count_scopes,
    .element_name = "scopes",
};
