#include "load/cube/anchor.h"

#include "base/error.h"
#include "base/index.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/scan.h"
#include "load/cube/regions.h"
#include "load/xml.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

enum tag { OTHER, CUBE, METRIC, REGION, CALL_NODE, SYSTEM_NODE, GROUP, LOCATION };

/* The last four names are those that CUBE 4.0 used. */
static const struct {
    const char *name;
    enum tag tag;
} tags[] = {
    {"cnode", CALL_NODE},     {"region", REGION},       {"location", LOCATION},
    {"locationgroup", GROUP}, {"metric", METRIC},       {"systemtreenode", SYSTEM_NODE},
    {"cube", CUBE},           {"machine", SYSTEM_NODE}, {"node", SYSTEM_NODE},
    {"process", GROUP},       {"thread", LOCATION},
};

struct open_element {
    enum tag tag;
    uint32_t index; /* its index among its kind; for a SYSTEM_NODE, its name_id */
};

/* A region is CUBE's term for a function or another piece of code. */
struct region {
    uint64_t id;
    struct place place;
    const char *name, *paradigm, *role;
    uint32_t procedure; /* created when the first call node refers to the region */
};

struct reader {
    struct anchor *anchor;
    struct profile *profile;
    struct xml *xml;
    ARRAY(struct open_element) open; /* a stack, with a dummy at the bottom */
    uint32_t caller;                 /* the innermost open call node, or NO_ID */
    ARRAY(char) text;                /* the text since the last tag */
    ARRAY(struct region) regions;
    struct map region_indices, metric_indices; /* from ids in the file to indices */
};

static bool require_id(struct reader *reader, const struct xml_element *element, const char *name,
                       uint64_t *id)
{
    struct xml_text text = xml_attribute(element, name);
    const char *at = text.at;
    return (at && scan_decimal(&at, id) && at == text.at + text.size) ||
           xml_fail(reader->xml, "<%s> has no number as its %s", element->name, name);
}

static name_id intern_attribute(struct reader *reader, const struct xml_element *element,
                                const char *name)
{
    struct xml_text text = xml_attribute(element, name);
    return text.at ? profile_intern_bytes(reader->profile, text.at, text.size) : NO_NAME;
}

static const char *attribute_text(struct reader *reader, const struct xml_element *element,
                                  const char *name)
{
    return profile_text(reader->profile, intern_attribute(reader, element, name));
}

/* Returns the element's source file and line. Its `mod` attribute is a file if it has a slash or a
 * dot. Otherwise it is a label such as "MPI", and the place is empty. */
static struct place read_place(struct reader *reader, const struct xml_element *element,
                               const char *line_attribute)
{
    name_id file = intern_attribute(reader, element, "mod");
    const char *at = xml_attribute(element, line_attribute).at;
    uint64_t line = 0;
    if (!strpbrk(profile_text(reader->profile, file), "/."))
        return (struct place){0};
    return (struct place){file,
                          at && scan_decimal(&at, &line) && line <= INT32_MAX ? (uint32_t)line : 0};
}

static uint32_t start_metric(struct reader *reader, const struct xml_element *element)
{
    uint32_t index = (uint32_t)reader->anchor->metrics.count;
    struct anchor_metric metric = {0, "", "", "", attribute_text(reader, element, "type"), "", ""};
    if (require_id(reader, element, "id", &metric.id) &&
        map_get(&reader->metric_indices, metric.id) != NO_ID)
        xml_fail(reader->xml, "a second metric has the id %" PRIu64, metric.id);
    if (index >= LIMIT_METRICS)
        profile_fail_limit(reader->profile, "metrics", LIMIT_METRICS);
    map_put(&reader->metric_indices, metric.id, index);
    array_push(&reader->anchor->metrics, metric);
    return index;
}

static uint32_t start_region(struct reader *reader, const struct xml_element *element)
{
    uint32_t index = (uint32_t)reader->regions.count;
    struct region region = {0, read_place(reader, element, "begin"), "", "", "", NO_PROCEDURE};
    if (require_id(reader, element, "id", &region.id))
        map_put(&reader->region_indices, region.id, index);
    array_push(&reader->regions, region);
    return index;
}

static uint32_t find_or_add_procedure(struct profile *profile, struct region *region)
{
    if (region->procedure == NO_PROCEDURE)
        region->procedure = profile_intern_procedure(
            profile,
            (struct procedure){profile_intern(profile, *region->name ? region->name : "<unknown>"),
                               profile_intern(profile, region->paradigm), region->place,
                               .activity_hint =
                                   region_activity(region->name, region->paradigm, region->role)});
    return region->procedure;
}

static uint32_t start_call_node(struct reader *reader, const struct xml_element *element)
{
    uint32_t index = (uint32_t)reader->anchor->nodes.count;
    struct call_node node = {reader->caller, .kind = KIND_PROCEDURE,
                             .site = read_place(reader, element, "line")};
    uint64_t callee = 0;
    require_id(reader, element, "calleeId", &callee);
    uint32_t found = map_get(&reader->region_indices, callee);
    if (found == NO_ID) {
        xml_fail(reader->xml, "a call of region %" PRIu64 ", which is not defined", callee);
    } else if (profile_has_room(reader->profile, index)) {
        struct region *region = &reader->regions.items[found];
        node.procedure = find_or_add_procedure(reader->profile, region);
        if (node.parent == NO_ID && strcmp(region->role, "artificial") == 0)
            node.kind = KIND_ENTRY;
    }
    array_push(&reader->anchor->nodes, node);
    return reader->caller = index;
}

/* The system tree node around a group is its host, and is named like "node HOST". */
static uint32_t start_group(struct reader *reader, struct open_element parent)
{
    const char *host = profile_text(reader->profile, parent.tag == SYSTEM_NODE ? parent.index : 0);
    scan_literal(&host, "node ");
    array_push(&reader->anchor->groups, (struct location_group){0, "", "process", host});
    return (uint32_t)reader->anchor->groups.count - 1;
}

static uint32_t start_location(struct reader *reader, const struct xml_element *element,
                               struct open_element parent)
{
    uint32_t index = (uint32_t)reader->anchor->locations.count;
    struct location location = {.group = parent.index, .name = "", .type = "thread"};
    require_id(reader, element, xml_attribute(element, "id").at ? "id" : "Id", &location.column);
    if (parent.tag != GROUP)
        xml_fail(reader->xml, "<%s> is outside any location group", element->name);
    if (index >= LIMIT_THREADS)
        profile_fail_limit(reader->profile, "threads", LIMIT_THREADS);
    array_push(&reader->anchor->locations, location);
    return index;
}

static void add_fact(struct reader *reader, const struct xml_element *element)
{
    profile_add_fact(reader->profile, "CUBE", attribute_text(reader, element, "key"), "%s",
                     attribute_text(reader, element, "value"));
}

static enum tag find_tag(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(tags); i++)
        if (strcmp(tags[i].name, name) == 0)
            return tags[i].tag;
    return OTHER;
}

static bool on_start(void *state, const struct xml_element *element)
{
    struct reader *reader = state;
    struct open_element parent = array_last(&reader->open);
    struct open_element current = {find_tag(element->name), 0};
    if (reader->open.count == 1 && current.tag != CUBE)
        return xml_fail(reader->xml, "the root is <%.80s>, not <cube>", element->name);
    if (current.tag == METRIC)
        current.index = start_metric(reader, element);
    else if (current.tag == REGION)
        current.index = start_region(reader, element);
    else if (current.tag == CALL_NODE)
        current.index = start_call_node(reader, element);
    else if (current.tag == GROUP)
        current.index = start_group(reader, parent);
    else if (current.tag == LOCATION)
        current.index = start_location(reader, element, parent);
    else if (parent.tag == CUBE && strcmp(element->name, "attr") == 0)
        add_fact(reader, element);
    array_push(&reader->open, current);
    reader->text.count = 0;
    return profile_is_ok(reader->profile) ||
           xml_fail(reader->xml, "%s", reader->profile->error.text);
}

static bool on_text(void *state, struct xml_text text)
{
    struct reader *reader = state;
    size_t old_size = reader->text.count;
    if (text.size && old_size <= LIMIT_NAME_BYTES) {
        array_extend(&reader->text, old_size + text.size);
        memcpy(reader->text.items + old_size, text.at, text.size);
    }
    return true;
}

static name_id intern_trimmed_text(struct reader *reader)
{
    const char *text = reader->text.items;
    size_t size = reader->text.count;
    for (; size && isspace((unsigned char)*text); size--)
        text++;
    while (size && isspace((unsigned char)text[size - 1]))
        size--;
    return size ? profile_intern_bytes(reader->profile, text, size) : NO_NAME;
}

/* Stores the text of the element that just ended, if its `name` is the `wanted` one. */
static void store_text_if(struct reader *reader, const char *name, const char *wanted,
                          const char **field)
{
    if (strcmp(name, wanted) == 0)
        *field = profile_text(reader->profile, intern_trimmed_text(reader));
}

static void store_if_rank(struct reader *reader, const char *name, int64_t *rank)
{
    const char *text = "";
    uint64_t number;
    store_text_if(reader, name, "rank", &text);
    if (scan_decimal(&text, &number) && number <= INT64_MAX)
        *rank = (int64_t)number;
}

/* Stores the text of the element that just ended, if `name` is a field of the enclosing `owner`. */
static void store_field(struct reader *reader, struct open_element *owner, const char *name)
{
    struct anchor *anchor = reader->anchor;
    if (owner->tag == METRIC) {
        struct anchor_metric *metric = &anchor->metrics.items[owner->index];
        store_text_if(reader, name, "uniq_name", &metric->name);
        store_text_if(reader, name, "uom", &metric->unit);
        store_text_if(reader, name, "descr", &metric->description);
        store_text_if(reader, name, "dtype", &metric->data_type);
        store_text_if(reader, name, "val", &metric->val);
    } else if (owner->tag == REGION) {
        struct region *region = &reader->regions.items[owner->index];
        /* The name is not trimmed. Score-P cuts names at a parenthesis, which can leave a trailing
         * blank that is part of the name. */
        if (strcmp(name, "name") == 0 && reader->text.count)
            region->name = profile_text(
                reader->profile,
                profile_intern_bytes(reader->profile, reader->text.items, reader->text.count));
        store_text_if(reader, name, "paradigm", &region->paradigm);
        store_text_if(reader, name, "role", &region->role);
    } else if (owner->tag == GROUP) {
        struct location_group *group = &anchor->groups.items[owner->index];
        store_text_if(reader, name, "name", &group->name);
        store_text_if(reader, name, "type", &group->type);
        store_if_rank(reader, name, &group->rank);
    } else if (owner->tag == LOCATION) {
        struct location *location = &anchor->locations.items[owner->index];
        store_text_if(reader, name, "name", &location->name);
        store_text_if(reader, name, "type", &location->type);
        store_if_rank(reader, name, &location->rank);
    } else if (owner->tag == SYSTEM_NODE && strcmp(name, "name") == 0) {
        owner->index = intern_trimmed_text(reader);
    }
}

static bool on_end(void *state, const char *name)
{
    struct reader *reader = state;
    struct open_element current = array_pop(&reader->open);
    if (current.tag == CALL_NODE) {
        struct call_node *node = &reader->anchor->nodes.items[current.index];
        node->end = (uint32_t)reader->anchor->nodes.count;
        reader->caller = node->parent;
    } else if (current.tag == OTHER) {
        store_field(reader, &array_last(&reader->open), name);
    }
    reader->text.count = 0;
    return true;
}

static bool feed_gzipped(struct xml *xml, struct bytes packed)
{
    enum { GZIP_WINDOW = MAX_WBITS + 16 };
    z_stream stream = {.next_in = packed.at, .avail_in = (uInt)packed.size};
    if (inflateInit2(&stream, GZIP_WINDOW) != Z_OK)
        out_of_memory();
    unsigned char block[1 << 16];
    int status = Z_OK;
    for (bool ok = true; ok && status == Z_OK;) {
        stream.next_out = block;
        stream.avail_out = sizeof block;
        status = inflate(&stream, Z_NO_FLUSH);
        ok = xml_feed(xml, block, sizeof block - stream.avail_out);
        if (stream.total_out > LIMIT_UNPACKED_BYTES + LIMIT_UNPACKED_RATIO * stream.total_in)
            ok = xml_fail(xml, "unpacks past the limit of %d MiB plus %d times its size",
                          LIMIT_UNPACKED_BYTES >> 20, LIMIT_UNPACKED_RATIO);
    }
    inflateEnd(&stream);
    return status == Z_STREAM_END || xml_fail(xml, "the gzip data is damaged");
}

bool anchor_read(struct anchor *anchor, struct profile *profile, struct bytes text,
                 const char *path, struct error *error)
{
    static const struct xml_handler handler = {on_start, on_end, on_text};
    char *where = format_text("%s: anchor.xml", path);
    struct reader reader = {anchor, profile, .caller = NO_ID};
    array_push(&reader.open, (struct open_element){OTHER, 0});
    reader.xml = xml_new(&handler, &reader, where, error);
    if (bytes_start_with(text, "\x1f\x8b") ? feed_gzipped(reader.xml, text)
                                           : xml_feed(reader.xml, text.at, text.size))
        xml_finish(reader.xml);
    for (size_t at = 0; !failed(error) && at < anchor->locations.count; at++)
        anchor->locations.items[at].group_rank =
            anchor->groups.items[anchor->locations.items[at].group].rank;
    xml_free(reader.xml);
    free(where);
    array_free(&reader.open);
    array_free(&reader.text);
    array_free(&reader.regions);
    map_free(&reader.region_indices);
    map_free(&reader.metric_indices);
    return !failed(error);
}

void anchor_free(struct anchor *anchor)
{
    array_free(&anchor->metrics);
    array_free(&anchor->nodes);
    array_free(&anchor->locations);
    array_free(&anchor->groups);
}
