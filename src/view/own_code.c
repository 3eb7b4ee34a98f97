#include "view/own_code.h"

#include "base/memory.h"
#include "classify/classifier.h"
#include "model/code.h"

#include <stdlib.h>

struct row *own_code_last_row(const struct view *view, struct row *end)
{
    if (!end || !end->level)
        return end;
    size_t run = row_run(end);
    struct row **path = allocate(end->level + 1, sizeof *path);
    for (struct row *row = end; row; row = row->parent)
        path[row->level] = row;
    struct classifier *classifier =
        classifier_new(view->study->runs[run].profile, &view->study->context.rules);
    struct frame_class frame_class = {0};
    struct row *last = end;
    /* Whether the previous frame was the user's, not counting system frames, such as inlined
     * library code. */
    bool was_in_own_code = false;
    for (uint32_t level = 1; level <= end->level; level++) {
        const struct part *part = path[level]->parts[run];
        if (part && kind_is_frame(part->kind))
            frame_class =
                classifier_step(classifier, frame_class, part->procedure, part->kind, part->place);
        bool is_own = frame_class.flags & FRAME_IN_OWN_CODE;
        bool is_library_call = was_in_own_code && !is_own && part && kind_is_frame(part->kind) &&
                               !classifier_is_system_frame(classifier, part->procedure, part->kind);
        last = (is_own || is_library_call) && level >= view->top->level ? path[level] : last;
        was_in_own_code = is_own || (was_in_own_code && !is_library_call);
    }
    classifier_free(classifier);
    free(path);
    return last;
}
