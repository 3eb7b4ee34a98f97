#include "load/caliper/nodes.h"

#include "base/error.h"
#include "base/scan.h"

#include <string.h>

/* Ids of the nodes that Caliper predefines: value types, and the attributes that give another
 * attribute its name, type and properties. */
enum { INT_TYPE = 1, UINT_TYPE = 2, DOUBLE_TYPE = 5 };
enum { NAME_ATTRIBUTE = 8, TYPE_ATTRIBUTE, PROPERTIES_ATTRIBUTE, BUILT_IN_NODES = 12 };

static struct cali_node root_node(void)
{
    struct cali_node node = {.parent = NO_ID, .attribute = NO_ID, .defines = NO_ID};
    memset(node.nearest, 0xff, sizeof node.nearest); /* all NO_ID */
    return node;
}

static uint32_t add_attribute(struct cali_nodes *nodes, const struct cali_node *node)
{
    const struct profile *profile = nodes->profile;
    struct attribute attribute = {profile_text(profile, node->value),
                                  node->alias ? profile_text(profile, node->alias) : NULL,
                                  node->unit ? profile_text(profile, node->unit) : NULL,
                                  node->properties, .is_numeric = node->is_numeric};
    attribute_interpret(&attribute);
    array_push(&nodes->attributes, attribute);
    return (uint32_t)nodes->attributes.count - 1;
}

struct cali_nodes cali_nodes_new(struct profile *profile, struct input *input)
{
    struct cali_nodes nodes = {profile, .input = input};
    for (uint32_t id = 0; id < BUILT_IN_NODES; id++) {
        struct cali_node node = root_node();
        node.is_numeric = id == INT_TYPE || id == UINT_TYPE || id == DOUBLE_TYPE;
        if (id >= NAME_ATTRIBUTE && id <= PROPERTIES_ATTRIBUTE)
            node.defines = add_attribute(&nodes, &node);
        array_push(&nodes.all, node);
        map_put(&nodes.index_by_id, id, id);
    }
    return nodes;
}

void cali_nodes_free(struct cali_nodes *nodes)
{
    array_free(&nodes->all);
    array_free(&nodes->attributes);
    map_free(&nodes->index_by_id);
}

static bool read_id(struct cali_nodes *nodes, const char *text, uint64_t *id)
{
    const char *at = text;
    return (scan_decimal(&at, id) && !*skip_blanks(at)) ||
           input_fail(nodes->input, "'%.40s' is not a node id", text);
}

struct cali_node *cali_find_node(struct cali_nodes *nodes, const char *id)
{
    uint64_t number;
    uint32_t index = read_id(nodes, id, &number) ? map_get(&nodes->index_by_id, number) : NO_ID;
    if (index != NO_ID)
        return &nodes->all.items[index];
    input_fail(nodes->input, "node %.40s is used before it is defined", id);
    return NULL;
}

struct attribute *cali_find_attribute(struct cali_nodes *nodes, const char *id)
{
    const struct cali_node *node = cali_find_node(nodes, id);
    if (node && node->defines != NO_ID)
        return &nodes->attributes.items[node->defines];
    input_fail(nodes->input, "node %.40s is used as an attribute, but is not one", id);
    return NULL;
}

/* Whether the node is a value of the built-in attribute `id`. */
static bool is_value_of(const struct cali_nodes *nodes, const struct cali_node *node, uint32_t id)
{
    return node->attribute == nodes->all.items[id].defines;
}

static void interpret_node(struct cali_nodes *nodes, struct cali_node *node)
{
    const struct attribute *attribute = &nodes->attributes.items[node->attribute];
    const char *text = profile_text(nodes->profile, node->value);
    uint64_t properties;
    if (attribute->role != PLACE_NONE)
        node->nearest[attribute->role] = (uint32_t)nodes->all.count;
    else if (is_value_of(nodes, node, PROPERTIES_ATTRIBUTE) && scan_decimal(&text, &properties))
        node->properties = (uint32_t)properties;
    else if (is_value_of(nodes, node, NAME_ATTRIBUTE))
        node->defines = add_attribute(nodes, node);
    else if (strcmp(attribute->name, "attribute.alias") == 0)
        node->alias = node->value;
    else if (strcmp(attribute->name, "attribute.unit") == 0 ||
             strcmp(attribute->name, "time.unit") == 0)
        node->unit = node->value;
}

bool cali_nodes_add(struct cali_nodes *nodes, const struct record *record)
{
    uint64_t id;
    if (!record->values[KEY_ID].count || !record->values[KEY_ATTRIBUTES].count)
        return input_fail(nodes->input, "a node without an id or an attribute");
    if (!read_id(nodes, record_first(record, KEY_ID), &id) || id < BUILT_IN_NODES)
        return !failed(nodes->input->error);

    struct cali_node node = root_node();
    if (record->values[KEY_PARENT].count) {
        const struct cali_node *parent = cali_find_node(nodes, record_first(record, KEY_PARENT));
        if (!parent)
            return false;
        node = *parent;
        node.parent = (uint32_t)(parent - nodes->all.items);
    }
    const struct attribute *attribute =
        cali_find_attribute(nodes, record_first(record, KEY_ATTRIBUTES));
    if (!attribute || !profile_has_room(nodes->profile, nodes->all.count))
        return false;
    node.attribute = (uint32_t)(attribute - nodes->attributes.items);
    node.value = profile_intern(nodes->profile, record_first(record, KEY_DATA));
    node.defines = NO_ID;
    node.is_reported = false;
    node.merger_node = 0;
    interpret_node(nodes, &node);
    map_put(&nodes->index_by_id, id, (uint32_t)nodes->all.count);
    array_push(&nodes->all, node);
    return true;
}
