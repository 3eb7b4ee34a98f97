#include "study/shapes/tree_classes.h"

#include "base/array.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/progress.h"
#include "classify/classifier.h"
#include "model/code.h"
#include "transform/hide_tree.h"

#include <stdlib.h>

/* A frame whose descendants are being visited. */
struct open_frame {
    uint32_t end;
    uint32_t charge; /* its position in the ledger */
    struct frame_class frame_class;
    bool is_collapsed;        /* this frame or one above it is collapsed */
    bool shows_library_calls; /* the nearest kept frame is in the user's code, or there is none */
};

typedef ARRAY(struct open_frame) frame_stack;

void tree_list_charges(struct ledger *ledger)
{
    const scope_list *tree = &ledger->run->profile->tree;
    frame_stack open = {0};
    array_push(&open, (struct open_frame){.end = NO_ID});
    struct progress_meter meter = {ledger->progress, "classifying", ledger->error, .fraction = 0};
    meter_report(&meter);
    /* The loop takes one step past the last scope, to close the frames that are still open. */
    for (uint32_t at = 1; at <= tree->count && meter_step(&meter, STEPS_PER_CHARGE); at++) {
        meter.fraction = at / (double)tree->count;
        while (array_last(&open).end <= at)
            ledger->charges.items[array_pop(&open).charge].end = (uint32_t)ledger->charges.count;
        const struct scope *scope = &tree->items[at];
        if (at == tree->count || !kind_is_frame(scope->kind))
            continue;
        struct frame_class frame_class =
            classifier_step(ledger->classifier, array_last(&open).frame_class, scope->procedure,
                            scope->kind, scope->place);
        array_push(&open, (struct open_frame){scope->end, (uint32_t)ledger->charges.count,
                                              .frame_class = frame_class});
        array_push(&ledger->charges, (struct charge){at, scope->procedure, .fraction = 1,
                                                     .frame_class = frame_class});
    }
    array_free(&open);
}

/* Decides whether a frame is hidden, kept, or kept without its loops and lines. Also updates the
 * flags in `frame`, which the frame's callees inherit. */
static enum scope_action choose_frame_action(const struct reduction_plan *plan,
                                             const struct scope *scope, struct open_frame *frame)
{
    bool is_own = !plan->own_code || frame->frame_class.flags & FRAME_IN_OWN_CODE ||
                  scope->kind == KIND_ENTRY;
    bool is_hidden =
        frame->is_collapsed || plan->hidden[scope->procedure] ||
        (!is_own && (!frame->shows_library_calls ||
                     classifier_is_system_frame(plan->own_code, scope->procedure, scope->kind)));
    frame->is_collapsed |= plan->collapsed[scope->procedure];
    if (is_hidden)
        return SCOPE_HIDE;
    frame->shows_library_calls = is_own;
    return is_own && !frame->is_collapsed ? SCOPE_KEEP : SCOPE_KEEP_FRAME_ONLY;
}

struct profile *tree_reduce(const struct profile *origin, const struct reduction_plan *plan,
                            struct error *error)
{
    const scope_list *tree = &origin->tree;
    enum scope_action *actions = allocate(tree->count, sizeof *actions);
    frame_stack open = {0};
    array_push(&open, (struct open_frame){NO_ID, .shows_library_calls = true});
    bool has_changes = false;
    struct progress_meter meter = {plan->progress, "hiding", error, .fraction = -1};
    for (uint32_t at = 1; at < tree->count && meter_step(&meter, 1); at++) {
        while (array_last(&open).end <= at)
            open.count--;
        const struct scope *scope = &tree->items[at];
        if (kind_is_frame(scope->kind)) {
            struct open_frame frame = array_last(&open);
            frame.end = scope->end;
            if (plan->own_code)
                frame.frame_class = classifier_step(plan->own_code, frame.frame_class,
                                                    scope->procedure, scope->kind, scope->place);
            actions[at] = choose_frame_action(plan, scope, &frame);
            array_push(&open, frame);
        } else if (plan->own_code && kind_is_line(scope->kind) &&
                   classifier_is_system_file(plan->own_code, scope->place.file)) {
            actions[at] = SCOPE_HIDE;
        }
        has_changes |= actions[at] != SCOPE_KEEP;
    }
    struct profile *reduced =
        has_changes && !failed(error) ? hide_in_tree(origin, actions, plan->progress, error) : NULL;
    array_free(&open);
    free(actions);
    return reduced;
}
