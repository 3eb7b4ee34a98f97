#include "study/shapes/grouper.h"

#include "base/index.h"
#include "base/memory.h"
#include "model/profile.h"
#include "study/shapes/shape.h"

#include <stdlib.h>

/* Returns the position of the key's part. For a new key, that is the end of the list. */
static uint32_t find_or_add_key(struct grouper *grouper, uint64_t key)
{
    uint32_t next = (uint32_t)grouper->list->parts.count;
    if (!grouper->parent && key <= grouper->run->profile->procedures.count) {
        array_extend(&grouper->part_plus_one, key + 1);
        uint32_t *position = &grouper->part_plus_one.items[key];
        *position = *position ? *position : next + 1;
        return *position - 1;
    }
    uint32_t position = map_get(&grouper->parts, key);
    if (position == NO_ID)
        map_put(&grouper->parts, key, next);
    return position == NO_ID ? next : position;
}

/* Counts a step, and returns false if the user has stopped the work. Only the top of a view has so
 * many members that grouping them must be stoppable. */
static bool may_continue(struct grouper *grouper)
{
    return grouper->parent || meter_step(&grouper->meter, 1);
}

void group(struct grouper *grouper, uint64_t key, const struct part *prototype, uint32_t member,
           uint32_t tag)
{
    if (!may_continue(grouper))
        return;
    struct part_list *list = grouper->list;
    uint32_t at = find_or_add_key(grouper, key);
    if (at == list->parts.count) {
        array_push(&list->parts, *prototype);
        list->parts.items[at].parent = grouper->parent;
        list->parts.items[at].count = 0;
    }
    struct part *part = &list->parts.items[at];
    if (part->procedure != prototype->procedure)
        part->procedure = NO_PROCEDURE;
    if (part->place.file != prototype->place.file || part->place.line != prototype->place.line)
        part->place = (struct place){0};
    if (prototype->type == ROW_LINE && part->container != prototype->container)
        part->container = NO_NAME;
    if (prototype->kind == KIND_PROCEDURE)
        part->kind = KIND_PROCEDURE;
    part->count++;
    array_push(&grouper->members, (struct grouped_member){at, member, tag});
}

void group_by_line(struct grouper *grouper, uint32_t procedure, struct place place, uint32_t member,
                   uint32_t tag)
{
    struct part line = {.type = ROW_LINE,
                        .kind = KIND_LINE,
                        .procedure = procedure,
                        .place = place,
                        .container = grouper->run->profile->procedures.items[procedure].module};
    struct part no_line = {.type = ROW_NO_LINE, .kind = KIND_PROCEDURE, .procedure = procedure};
    if (place.line)
        group(grouper, map_key(place.file, place.line), &line, member, tag);
    else
        group(grouper, map_key(NO_ID, procedure), &no_line, member, tag);
}

void group_by_container(struct grouper *grouper, enum grouping grouping, name_id name,
                        uint32_t member)
{
    struct part prototype = {
        .type = ROW_GROUP, .kind = KIND_MODULE, .name = name, .container = name};
    if (grouping == BY_FILE) {
        prototype.kind = KIND_FILE;
        prototype.place.file = name;
    }
    group(grouper, name, &prototype, member, 0);
}

static name_id default_part_name(struct run *run, const struct part *part)
{
    if (part_is_procedure(part))
        return run->profile->procedures.items[part->procedure].name;
    if (part->kind == KIND_FILE || part->kind == KIND_MODULE)
        return profile_intern_printf(run->loaded, "<unknown %s>",
                                     part->kind == KIND_FILE ? "file" : "module");
    return profile_place_name(run->loaded, part->kind, part->place);
}

static int by_member(const void *left, const void *right)
{
    return COMPARE(((const struct grouped_member *)left)->member,
                   ((const struct grouped_member *)right)->member);
}

static bool is_ascending(const struct grouper *grouper)
{
    for (size_t at = 1; at < grouper->members.count; at++)
        if (grouper->members.items[at - 1].member > grouper->members.items[at].member)
            return false;
    return true;
}

void grouper_finish(struct grouper *grouper)
{
    /* A tree's members must be in preorder. Only recursion makes them arrive in another order. */
    if (!grouper->run->shape->is_unfolded && !is_ascending(grouper))
        array_sort(&grouper->members, by_member);

    struct part_list *list = grouper->list;
    size_t count = grouper->members.count;
    uint32_t *next_in_pool = allocate(list->parts.count, sizeof *next_in_pool);
    list->pool = allocate(2 * count + MEMBERS_AHEAD, sizeof *list->pool);
    uint32_t first = 0;
    array_each (part, &list->parts) {
        next_in_pool[part - list->parts.items] = first;
        part->members = list->pool + first;
        part->tags = part->members + count;
        first += part->count;
        if (!part->name && may_continue(grouper))
            part->name = default_part_name(grouper->run, part);
    }
    array_each (entry, &grouper->members) {
        uint32_t at = next_in_pool[entry->part]++;
        list->pool[at] = entry->member;
        if (entry->tag)
            list->pool[count + at] = entry->tag;
    }
    free(next_in_pool);
    if (!may_continue(grouper))
        list->parts.count = 0;
    map_free(&grouper->parts);
    array_free(&grouper->part_plus_one);
    array_free(&grouper->members);
}
