#include "load/speedscope/cpuprofile.h"

#include "base/array.h"
#include "base/error.h"
#include "base/index.h"
#include "base/scan.h"
#include "load/json_scan.h"
#include "model/code.h"
#include "model/merger.h"
#include "model/profile.h"

#include <math.h>
#include <string.h>

/* V8 counts lines and columns from 0, and writes -1 if they are unknown. The result counts from 1,
 * and is 0 if unknown. */
static uint32_t read_position(struct stack_builder *builder)
{
    double position = builder_read_number(builder);
    return position >= 0 && position < UINT32_MAX ? (uint32_t)position + 1 : 0;
}

static void read_call_frame(struct procedure *procedure, struct stack_builder *builder)
{
    struct profile *profile = builder->load->profile;
    struct json_scan *json = &builder->json;
    for (bool is_object = json_enter_object(json); is_object && json_member(json);) {
        if (json_key_is(json, "functionName")) {
            procedure->name = builder_read_name(builder);
        } else if (json_key_is(json, "url")) {
            const char *file = profile_text(profile, builder_read_name(builder));
            scan_literal(&file, "file://");
            procedure->place.file = profile_intern(profile, file);
        } else if (json_key_is(json, "lineNumber")) {
            procedure->place.line = read_position(builder);
        } else if (json_key_is(json, "columnNumber")) {
            /* The column tells apart functions that start on the same line. */
            procedure->variant = read_position(builder);
        } else {
            json_skip(json);
        }
    }
    const char *name = profile_text(profile, procedure->name);
    if (strcmp(name, "(idle)") == 0)
        procedure->activity_hint = ACTIVITY_IDLE;
    else if (strcmp(name, "(garbage collector)") == 0)
        procedure->activity_hint = ACTIVITY_MEMORY;
}

static void read_node(struct cpuprofile *file, struct stack_builder *builder)
{
    struct json_scan *json = &builder->json;
    struct cpuprofile_node node = {NAN, .parent = NO_ID, .merger_node = NO_ID};
    number_list children = {0};
    double parent = NAN;
    for (bool is_object = json_enter_object(json); is_object && json_member(json);) {
        if (json_key_is(json, "id"))
            node.id = builder_read_number(builder);
        else if (json_key_is(json, "parent"))
            parent = builder_read_number(builder);
        else if (json_key_is(json, "children"))
            builder_read_numbers(builder, &children);
        else if (json_key_is(json, "callFrame"))
            read_call_frame(&node.procedure, builder);
        else
            json_skip(json);
    }
    if (!node.procedure.name)
        node.procedure.name = profile_intern(builder->load->profile, "(anonymous)");
    array_each (child, &children)
        array_push(&file->links, (struct cpuprofile_link){node.id, *child});
    if (!isnan(parent))
        array_push(&file->links, (struct cpuprofile_link){parent, node.id});
    array_push(&file->nodes, node);
    array_free(&children);
}

static void read_nodes(struct cpuprofile *file, struct stack_builder *builder)
{
    for (builder_enter_array(builder); json_element(&builder->json);)
        read_node(file, builder);
    file->has_all_nodes = json_is_valid(&builder->json);
}

bool cpuprofile_read_member(struct cpuprofile *file, struct stack_builder *builder)
{
    struct json_scan *json = &builder->json;
    if (json_key_is(json, "nodes"))
        read_nodes(file, builder);
    else if (json_key_is(json, "samples"))
        builder_read_numbers(builder, &file->samples);
    else if (json_key_is(json, "timeDeltas"))
        builder_read_numbers(builder, &file->deltas);
    else if (json_key_is(json, "startTime"))
        file->start = builder_read_number(builder);
    else if (json_key_is(json, "head"))
        json_fail(json, "a .heapprofile of V8, or a .cpuprofile from before 2016; neither is read");
    else
        return false;
    return true;
}

bool cpuprofile_salvage(struct cpuprofile *file)
{
    size_t kept =
        file->samples.count < file->deltas.count ? file->samples.count : file->deltas.count;
    file->samples.count = file->deltas.count = kept;
    return kept && file->has_all_nodes;
}

static uint64_t id_to_key(double id)
{
    uint64_t key;
    memcpy(&key, &id, sizeof key);
    return key;
}

static uint32_t find_node(const struct cpuprofile *file, struct stack_builder *builder, double id)
{
    uint32_t at = map_get(&file->by_id, id_to_key(id));
    if (at == NO_ID)
        builder_fail(builder, "no node has the id %g", id);
    return at;
}

static bool link_nodes(struct cpuprofile *file, struct stack_builder *builder)
{
    for (uint32_t at = 0; at < file->nodes.count; at++) {
        double id = file->nodes.items[at].id;
        if (map_get(&file->by_id, id_to_key(id)) != NO_ID)
            return builder_fail(builder, "two nodes have the id %g", id);
        map_put(&file->by_id, id_to_key(id), at);
    }
    array_each (link, &file->links) {
        uint32_t parent = find_node(file, builder, link->parent);
        uint32_t child = find_node(file, builder, link->child);
        if (parent == NO_ID || child == NO_ID)
            return false;
        struct cpuprofile_node *node = &file->nodes.items[child];
        if (node->parent != NO_ID && node->parent != parent)
            return builder_fail(builder, "the node %g has two parents", node->id);
        node->parent = parent;
    }
    return true;
}

/* Adds the node and its ancestors to the tree, and fails if they form a cycle. V8's "(root)" is the
 * total. */
static bool enter_node(struct cpuprofile *file, struct stack_builder *builder, uint32_t at)
{
    struct profile *profile = builder->load->profile;
    struct cpuprofile_node *nodes = file->nodes.items;
    id_list path = {0};
    for (; at != NO_ID && nodes[at].merger_node == NO_ID && path.count <= file->nodes.count;
         at = nodes[at].parent)
        array_push(&path, at);
    bool is_cycle = path.count > file->nodes.count;
    for (uint32_t parent_node = at == NO_ID ? 0 : nodes[at].merger_node; path.count && !is_cycle;) {
        struct cpuprofile_node *node = &nodes[array_pop(&path)];
        if (node->parent != NO_ID ||
            strcmp(profile_text(profile, node->procedure.name), "(root)") != 0)
            parent_node = merger_intern_child(
                &builder->merger,
                (struct scope){parent_node, KIND_PROCEDURE,
                               .procedure = profile_intern_procedure(profile, node->procedure)});
        node->merger_node = parent_node;
    }
    array_free(&path);
    return !is_cycle || builder_fail(builder, "the node %g is its own ancestor", nodes[at].id);
}

void cpuprofile_build(struct cpuprofile *file, struct stack_builder *builder)
{
    const double microsecond = 1e-6;
    if (file->samples.count != file->deltas.count)
        builder_fail(builder, "it has %zu samples, but %zu timeDeltas", file->samples.count,
                     file->deltas.count);
    if (failed(builder->load->error) || !link_nodes(file, builder))
        return;
    for (uint32_t at = 0; at < file->nodes.count; at++)
        if (!enter_node(file, builder, at))
            return;
    builder_metric(builder, WALL_TIME);
    builder_metric(builder, SAMPLES);
    struct stack_cost cost = {builder_add_thread(builder, ""), .is_sample = true};
    double clock = file->start;
    double latest = -INFINITY; /* the highest `clock` so far, since a delta can be negative */
    for (size_t sample = 0; sample < file->samples.count && profile_is_ok(builder->load->profile);
         sample++) {
        uint32_t at = find_node(file, builder, file->samples.items[sample]);
        clock += file->deltas.items[sample];
        if (at == NO_ID || isnan(clock)) {
            builder_fail(builder, "sample %zu has no time", sample + 1);
            return;
        }
        /* The previous sample lasts until this one. */
        cost.metric = WALL_TIME;
        cost.amount = sample && clock > latest ? (clock - latest) * microsecond : 0;
        builder_charge(builder, cost);
        latest = fmax(latest, clock);
        cost = (struct stack_cost){
            cost.thread, file->nodes.items[at].merger_node, SAMPLES, 1, latest * microsecond, true};
        builder_charge(builder, cost);
    }
}

void cpuprofile_free(struct cpuprofile *file)
{
    array_free(&file->nodes);
    array_free(&file->links);
    array_free(&file->samples);
    array_free(&file->deltas);
    map_free(&file->by_id);
}
