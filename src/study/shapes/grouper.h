/* Groups scopes, nodes and arcs into parts by a key. */
#pragma once

#include "base/array.h"
#include "base/progress.h"
#include "study/run.h"
#include "study/shapes/part.h"

/* It is safe to read this many entries past a part's last member, so costs can be prefetched. */
enum { MEMBERS_AHEAD = 16 };

/* A member, and the position of the part that it belongs to. */
struct grouped_member {
    uint32_t part, member, tag;
};

struct grouper {
    struct run *run;
    const struct part *parent;
    struct part_list *list;
    struct map parts; /* by key: the position in `list` */
    /* By key: the position in `list`. For small keys in the long list at the top of a view, this
     * array replaces `parts`, since it is faster. */
    id_list part_plus_one;
    ARRAY(struct grouped_member) members;
    struct progress_meter meter;
};

static inline struct grouper grouper_for(struct run *run, const struct part *parent,
                                         struct part_list *list)
{
    return (struct grouper){
        .run = run,
        .parent = parent,
        .list = list,
        .meter = {*run->context->progress, "grouping", run->context->error, .fraction = -1}};
}

/* Adds a member to the key's part. A new part starts as a copy of `prototype`. The part's
 * procedure and place, and a line's module, are cleared if a later prototype differs in them. The
 * part becomes KIND_PROCEDURE if any prototype is. `tag` is a number to keep with the member, such
 * as its instruction; see `tags` in part.h. */
void group(struct grouper *grouper, uint64_t key, const struct part *prototype, uint32_t member,
           uint32_t tag);

/* Groups by source line. A member without a line is grouped by its procedure. */
void group_by_line(struct grouper *grouper, uint32_t procedure, struct place place, uint32_t member,
                   uint32_t tag);
/* Groups by file or by module, as `grouping` says. `name` is that file or module. */
void group_by_container(struct grouper *grouper, enum grouping grouping, name_id name,
                        uint32_t member);

/* Gives the parts their names and members, and frees the grouper. If the user has stopped the
 * grouping, the list is empty. */
void grouper_finish(struct grouper *grouper);
