#include "view/time_rows.h"

#include "base/memory.h"
#include "model/code.h"
#include "study/ledger.h"
#include "study/shapes/part.h"
#include "study/study.h"

#include <string.h>

/* Marks a scope and its loops and lines, but not the frames that it calls. */
static void mark_exclusive_scopes(bool *marks, const struct scope *scopes, uint32_t slot)
{
    marks[slot] = true;
    for (uint32_t at = slot + 1; at < scopes[slot].end;) {
        bool is_called = kind_is_frame(scopes[at].kind);
        marks[at] |= !is_called;
        at = is_called ? scopes[at].end : at + 1;
    }
}

bool *time_rows_mark_slots(const struct view *view, const struct row *row)
{
    const struct run *run = &view->study->runs[THIS_RUN];
    const struct scope *scopes = run->profile->tree.items;
    bool *marks = allocate(run->profile->tree.count, sizeof *marks);
    const struct part *part = row ? row->parts[THIS_RUN] : NULL;
    for (uint32_t i = 0; part && i < part->count; i++) {
        uint32_t member = part->members[i];
        if (part_is_of_activity(part))
            mark_exclusive_scopes(marks, scopes, run->ledger->charges.items[member].slot);
        else if (part->type == ROW_NO_LINE)
            mark_exclusive_scopes(marks, scopes, member);
        else if (!marks[member])
            memset(marks + member, true, scopes[member].end - member);
    }
    return marks;
}

static struct row *find_child_containing(struct view *view, struct row *parent, uint32_t slot)
{
    const struct scope *scopes = study_profile(view->study)->tree.items;
    struct rows children = row_children(view, parent);
    for (uint32_t i = 0; i < children.count; i++) {
        const struct part *part = children.at[i]->parts[THIS_RUN];
        if (part && part->members[0] <= slot && slot < scopes[part->members[0]].end)
            return children.at[i];
    }
    return NULL;
}

struct row *time_rows_find(struct view *view, uint32_t slot)
{
    struct row *row = &view->root;
    for (struct row *child; (child = find_child_containing(view, row, slot));)
        row = child;
    return row;
}
