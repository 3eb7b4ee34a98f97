#include "load/hpcxml/scopes.h"

#include "base/index.h"
#include "base/limits.h"
#include "load/hpcxml/tables.h"
#include "load/id_table.h"
#include "model/code.h"
#include "model/profile.h"
#include "model/tree.h"
#include "model/values.h"

#include <string.h>

static uint32_t add_scope(struct scopes *scopes, struct scope scope, uint32_t id)
{
    if (scopes->keeps_ids)
        array_push(&scopes->ids, id);
    return tree_append(scopes->profile, scope);
}

static void push_level(struct scopes *scopes, struct level *level)
{
    level->slots_before = (uint32_t)scopes->profile->tree.count;
    level->mark = costs_open(&scopes->costs);
    array_push(&scopes->levels, *level);
    if (!scopes->profile_db)
        return;
    struct db_values values = profile_db_summary(scopes->profile_db, level->id);
    for (struct db_value value; db_values_next(&values, &value);) {
        uint32_t column = id_table_get(&scopes->tables->columns.by_id, value.metric_id);
        if (column != NO_ID)
            scopes_add(scopes, (struct value){column, value.amount});
    }
}

void scopes_open_root(struct scopes *scopes)
{
    array_extend(&scopes->last_frames, scopes->tables->routines.count);
    costs_init(&scopes->costs, scopes->profile->metrics.count);
    if (scopes->keeps_ids)
        array_push(&scopes->ids, scopes->root_id);
    push_level(scopes,
               &(struct level){.kind = KIND_TOTAL, .id = scopes->root_id, .trace_id = NO_ID});
}

static struct routine find_routine(const struct scopes *scopes, const struct start_tag *start_tag)
{
    return start_tag->routine != NO_ID ? scopes->tables->routines.items[start_tag->routine]
                                       : routine_from_name(scopes->profile, start_tag->name);
}

/* A call site has KIND_CALL. Besides <C>, that is inlined code without a name. Named inlined code
 * is an inlined call if it lies directly inside such a call site, and otherwise only a region. */
static enum kind scope_kind(const struct scopes *scopes, const struct start_tag *start_tag,
                            const struct level *outer)
{
    switch (start_tag->tag) {
    case TAG_FRAME:
        if (scopes->is_flat)
            return KIND_CALL;
        return outer->slot == TOTAL_SLOT && find_routine(scopes, start_tag).is_pseudo
                   ? KIND_ENTRY
                   : KIND_PROCEDURE;
    case TAG_PR:
        if (!start_tag->is_alien)
            return KIND_PROCEDURE;
        if (!find_routine(scopes, start_tag).name)
            return KIND_CALL;
        return outer->is_call_site && outer->tag == TAG_PR ? KIND_INLINED : KIND_REGION;
    case TAG_PROCEDURE:
        return KIND_PROCEDURE;
    case TAG_ALIEN:
        return KIND_REGION;
    case TAG_CALL:
        return KIND_CALL;
    case TAG_LOOP:
        return KIND_LOOP;
    case TAG_MODULE:
        return KIND_MODULE;
    case TAG_FILE:
        return KIND_FILE;
    default:
        return KIND_LINE;
    }
}

/* An element that states no file or module inherits them from the enclosing element. A frame does
 * not, since a callee may be anywhere. But in a flat profile a frame is a call, and inherits. */
static void set_place_and_module(struct level *level, const struct start_tag *start_tag,
                                 const struct level *outer)
{
    enum tag tag = start_tag->tag;
    bool inherits_nothing = tag == TAG_FRAME && level->kind != KIND_CALL;
    name_id outer_file = tag == TAG_LOOP ? outer->place.file : outer->code_file;
    level->place.line = start_tag->line;
    level->place.file = start_tag->file != NO_ID ? start_tag->file
                        : inherits_nothing       ? NO_NAME
                                                 : outer_file;
    level->module = start_tag->module != NO_ID ? start_tag->module
                    : inherits_nothing         ? NO_NAME
                                               : outer->module;
    bool sets_file = tag != TAG_LOOP && tag != TAG_STATEMENT && tag != TAG_CALL;
    level->code_file = sets_file ? level->place.file : outer->code_file;
}

static struct last_frame resolve_frame(struct scopes *scopes, const struct level *level,
                                       const struct start_tag *start_tag)
{
    struct last_frame uncached = {0};
    struct last_frame *last =
        start_tag->routine == NO_ID ? &uncached : &scopes->last_frames.items[start_tag->routine];
    if (last->procedure && last->module == level->module && last->place.file == level->place.file &&
        last->place.line == level->place.line)
        return *last;

    struct profile *profile = scopes->profile;
    struct routine routine = find_routine(scopes, start_tag);
    name_id name = routine.name ? routine.name : profile_intern(profile, "<unknown procedure>");
    struct procedure procedure = {name, level->module, level->place, .address = routine.address};
    *last = (struct last_frame){level->module, name, level->place,
                                profile_intern_procedure(profile, procedure)};
    return *last;
}

static name_id call_name(struct scopes *scopes, name_id callee)
{
    name_id name = map_get(&scopes->call_names, callee);
    if (name == NO_ID) {
        name = profile_intern_printf(scopes->profile, "call to %s",
                                     profile_text(scopes->profile, callee));
        map_put(&scopes->call_names, callee, name);
    }
    return name;
}

static struct scope make_scope(struct scopes *scopes, const struct level *level,
                               const struct start_tag *start_tag, const struct level *outer)
{
    struct profile *profile = scopes->profile;
    struct scope scope = {.parent = outer->slot, .kind = level->kind, .place = level->place};
    if (kind_is_frame(level->kind)) {
        struct last_frame frame = resolve_frame(scopes, level, start_tag);
        scope.procedure = frame.procedure;
        scope.name = frame.name;
        scope.place = outer->is_call_site ? outer->place : (struct place){0};
    } else if (level->kind == KIND_REGION) {
        name_id name = find_routine(scopes, start_tag).name;
        scope.name = strcmp(profile_text(profile, name), "<inline>") == 0 ? NO_NAME : name;
    } else if (level->kind == KIND_CALL) {
        scope.name = call_name(scopes, find_routine(scopes, start_tag).name);
        scope.place = outer->place;
    } else if (level->kind == KIND_MODULE) {
        scope.name = level->module;
    } else if (level->kind == KIND_FILE) {
        scope.name = level->place.file;
    }
    return scope;
}

void scopes_open(struct scopes *scopes, const struct start_tag *start_tag)
{
    const struct level *outer = &array_last(&scopes->levels);
    struct level level = {.tag = start_tag->tag,
                          .kind = scope_kind(scopes, start_tag, outer),
                          .id = start_tag->id,
                          .trace_id = start_tag->trace_id,
                          .slot = outer->slot};
    /* In a flat profile, a call's frame only repeats costs that are listed elsewhere. */
    level.is_ignored = outer->is_ignored || (scopes->is_flat && outer->tag == TAG_FRAME) ||
                       !profile_is_ok(scopes->profile);
    level.is_call_site = level.kind == KIND_CALL && level.tag != TAG_FRAME;
    set_place_and_module(&level, start_tag, outer);
    if (!level.is_ignored && !level.is_call_site)
        level.slot = add_scope(scopes, make_scope(scopes, &level, start_tag, outer), level.id);
    push_level(scopes, &level);
}

/* Returns the slot that gets the closing element's values, or NO_ID. A call site without children
 * gets its scope only now. */
static uint32_t slot_to_close(struct scopes *scopes, const struct level *level)
{
    struct profile *profile = scopes->profile;
    if (level->is_ignored)
        return NO_ID;
    if (!level->is_call_site)
        return level->slot;
    if (profile->tree.count > level->slots_before)
        return NO_ID;
    struct scope call = {.parent = level->slot, .kind = KIND_CALL, .place = level->place};
    return add_scope(scopes, call, level->id);
}

/* Whether the closing scope is <no activity>, or lies under it. */
static bool is_idle(const struct scopes *scopes, const struct level *level)
{
    const struct level *top = scopes->levels.count > 1 ? &scopes->levels.items[1] : level;
    const struct profile *profile = scopes->profile;
    return strcmp(profile_text(profile, profile->tree.items[top->slot].name), "<no activity>") == 0;
}

/* Whether the closing element is a dummy line, with no id or line number, whose frame holds the
 * cost itself. Version 4.0 writes a frame without symbols that way. */
static bool is_dummy_line(const struct scopes *scopes, const struct level *level)
{
    if (!scopes->profile_db || level->id != NO_ID || level->place.line)
        return false;
    const struct level *outer = &array_last(&scopes->levels);
    return kind_is_frame(outer->kind) &&
           costs_has_exclusive(&scopes->costs, outer->mark, level->mark);
}

/* Maps the scope's trace id to the slot of a line, adding a line if the scope is not one. Idle time
 * maps to the total instead, and a dummy line maps to its frame. */
static void map_trace_id(struct scopes *scopes, const struct level *level, uint32_t slot)
{
    if (!scopes->slot_by_trace_id || level->trace_id == NO_ID || level->is_ignored)
        return;
    struct scope line = {slot == NO_ID ? level->slot : slot, KIND_FLAT_ONLY_LINE,
                         .place = level->place};
    uint32_t traced_slot = is_idle(scopes, level)         ? TOTAL_SLOT
                           : is_dummy_line(scopes, level) ? array_last(&scopes->levels).slot
                           : level->kind == KIND_LINE     ? slot
                                                          : add_scope(scopes, line, NO_ID);
    id_table_put(scopes->slot_by_trace_id, level->trace_id, traced_slot);
}

void scopes_close(struct scopes *scopes)
{
    struct profile *profile = scopes->profile;
    struct costs *costs = &scopes->costs;
    const struct level *level = &array_pop(&scopes->levels);
    size_t items_read = costs->values_read + profile->tree.count;
    if (!profile_check_expansion(profile, values_cell_count(&profile->values), items_read))
        return;
    uint32_t slot = slot_to_close(scopes, level);
    if (slot == NO_ID) {
        costs_clear_own_raw(costs, level->mark);
    } else if (level->kind != KIND_LINE && costs_has_own_raw(costs, level->mark)) {
        struct scope line = {.parent = slot, .kind = KIND_FLAT_ONLY_LINE, .place = level->place};
        costs_put_own_raw(costs, level->mark, &profile->values, add_scope(scopes, line, NO_ID));
    }
    map_trace_id(scopes, level, slot);
    struct costs_mark outer = scopes->levels.count ? array_last(&scopes->levels).mark : level->mark;
    costs_close(costs, level->mark, outer, level->kind, &profile->values, slot);
    if (values_cell_count(&profile->values) > LIMIT_VALUES)
        profile_fail_limit(profile, "values", LIMIT_VALUES);
}

void scopes_free(struct scopes *scopes)
{
    array_free(&scopes->levels);
    costs_free(&scopes->costs);
    array_free(&scopes->last_frames);
    map_free(&scopes->call_names);
    array_free(&scopes->ids);
}
