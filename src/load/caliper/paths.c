#include "load/caliper/paths.h"

#include "base/array.h"
#include "base/scan.h"
#include "model/profile.h"

#include <string.h>

void context_clear(struct context *context)
{
    context->regions.count = context->calls.count = 0;
    memset(context->values, 0, sizeof context->values);
}

void context_add_node(struct context *context, const struct cali_nodes *nodes,
                      const struct cali_node *node)
{
    for (enum place_role role = 0; role < PLACE_ROLE_COUNT; role++) {
        uint32_t nearest = node->nearest[role];
        if (nearest == NO_ID)
            continue;
        if (role == PLACE_REGION || role == PLACE_CALL_PATH)
            array_push(role == PLACE_REGION ? &context->regions : &context->calls, nearest);
        else
            context->values[role] = profile_text(nodes->profile, nodes->all.items[nearest].value);
    }
}

void context_free(struct context *context)
{
    array_free(&context->regions);
    array_free(&context->calls);
}

static uint32_t enter_frame(struct paths *paths, uint32_t parent, enum kind kind, const char *name,
                            enum activity hint)
{
    struct profile *profile = paths->merger->profile;
    /* A nameless procedure would be equal to NO_PROCEDURE, so it gets variant 1. */
    struct procedure procedure = {profile_intern(profile, name), .variant = !*name,
                                  .activity_hint = hint};
    return merger_intern_child(
        paths->merger,
        (struct scope){parent, kind, .procedure = profile_intern_procedure(profile, procedure)});
}

/* Enters a chain of nested regions or calls below `path`. A chain that starts at the root caches
 * its result in its nodes, so it is walked only once. */
static uint32_t enter_chain(struct paths *paths, struct cali_nodes *nodes, uint32_t path,
                            uint32_t innermost, enum place_role role)
{
    struct cali_node *all = nodes->all.items;
    bool starts_at_root = !path;
    for (uint32_t at = innermost; at != NO_ID;
         at = all[at].parent == NO_ID ? NO_ID : all[all[at].parent].nearest[role]) {
        if (starts_at_root && all[at].merger_node) {
            path = all[at].merger_node;
            break;
        }
        array_push(&paths->pending, at);
    }
    paths->steps += paths->pending.count;
    while (paths->pending.count) {
        struct cali_node *node = &all[array_pop(&paths->pending)];
        path = enter_frame(paths, path, KIND_PROCEDURE, profile_text(nodes->profile, node->value),
                           nodes->attributes.items[node->attribute].hint);
        node->merger_node = starts_at_root ? path : node->merger_node;
    }
    return path;
}

/* A sampled call path replaces the regions. Otherwise a kernel or a sampled function is one more
 * frame below them. */
uint32_t paths_enter(struct paths *paths, struct cali_nodes *nodes, const struct context *context)
{
    bool has_stack = context->calls.count > 0;
    uint32_t path = 0;
    paths->records++;
    array_each (chain, has_stack ? &context->calls : &context->regions)
        if (profile_check_expansion(nodes->profile, paths->steps, paths->records))
            path =
                enter_chain(paths, nodes, path, *chain, has_stack ? PLACE_CALL_PATH : PLACE_REGION);

    const char *const *by_role = context->values;
    const char *gpu_name =
        by_role[PLACE_KERNEL] ? by_role[PLACE_KERNEL] : by_role[PLACE_GPU_ACTIVITY];
    if (gpu_name && !has_stack)
        path = enter_frame(paths, path, KIND_PROCEDURE, gpu_name, ACTIVITY_COMPUTE);
    if (by_role[PLACE_SAMPLED_FUNCTION] && !has_stack)
        path = enter_frame(paths, path, KIND_PROCEDURE, by_role[PLACE_SAMPLED_FUNCTION],
                           ACTIVITY_COMPUTE);
    return path ? path : enter_frame(paths, 0, KIND_ENTRY, "<no region>", ACTIVITY_COMPUTE);
}

uint32_t paths_enter_line(struct paths *paths, uint32_t frame, const struct context *context)
{
    const char *file = context->values[PLACE_SAMPLED_LINE];
    const char *colon = file ? strrchr(file, ':') : NULL;
    const char *at = colon ? colon + 1 : "";
    uint64_t line;
    if (!scan_decimal(&at, &line) || *at || !line || line > INT32_MAX)
        return frame;
    struct place place = {
        profile_intern_bytes(paths->merger->profile, file, (size_t)(colon - file)), (uint32_t)line};
    return merger_intern_child(paths->merger, (struct scope){frame, KIND_LINE, .place = place});
}
