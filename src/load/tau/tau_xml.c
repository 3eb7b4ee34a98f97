#include "load/tau/tau_xml.h"

#include "base/array.h"
#include "base/error.h"
#include "base/index.h"
#include "base/input.h"
#include "base/limits.h"
#include "base/scan.h"
#include "load/tau/tau_facts.h"
#include "load/tau/tau_feed.h"
#include "load/tau/tau_hosts.h"
#include "load/text.h"
#include "load/xml.h"
#include "model/profile.h"

#include <string.h>

/* The depths of elements, counting the root that tau_read_xml adds and the <profile_xml>. */
enum { SECTION_DEPTH = 3, ITEM_DEPTH };
enum section { OTHER, DEFINITIONS, PROFILE };
/* In TAU's XML, an "event" is a timer, and its values are in <interval_data>. The values of user
 * events are in <atomic_data>. */
enum definition_kind { METRIC, EVENT, USER_EVENT, DEFINITION_KIND_COUNT };

static const char *const definition_tags[DEFINITION_KIND_COUNT] = {"metric", "event", "userevent"};

typedef ARRAY(char) text_buffer;

/* A thread's latest <profile>. Each snapshot counts from the start of the run, so only the last is
 * used. */
struct snapshot {
    ARRAY(struct tau_entry) entries;
    ARRAY(struct tau_user_event) events;
};

struct reader {
    struct tau_run *run;
    struct input *input;
    struct xml *xml;

    enum section section;
    name_id section_thread; /* the section's `thread` attribute */
    uint32_t thread, item_id;
    id_list metrics; /* of the current <interval_data> */
    uint64_t text_line;
    text_buffer text, name, group;

    struct map threads;                        /* by their `id` attribute */
    struct map defined[DEFINITION_KIND_COUNT]; /* by section_thread and id: a path, or a name */
    ARRAY(struct snapshot) snapshots;          /* by thread */
};

static const char *terminate_text(text_buffer *buffer)
{
    array_reserve(buffer, buffer->count + 1);
    buffer->items[buffer->count] = '\0';
    return buffer->items;
}

static name_id intern_attribute(struct reader *reader, const struct xml_element *element,
                                const char *attribute)
{
    struct xml_text text = xml_attribute(element, attribute);
    return text.at ? profile_intern_bytes(reader->run->profile, text.at, text.size) : NO_NAME;
}

static bool attribute_number(struct reader *reader, const struct xml_element *element,
                             const char *attribute, uint64_t *number)
{
    struct xml_text text = xml_attribute(element, attribute);
    const char *at = text.at;
    return (at && scan_decimal(&at, number) && at == text.at + text.size && *number < NO_ID) ||
           xml_fail(reader->xml, "<%s> needs a number as its %s", element->name, attribute);
}

/* Looks an id up among the thread's definitions, and then among those for all threads. Returns
 * NO_ID if neither has it. */
static uint32_t find_definition(struct reader *reader, enum definition_kind kind, double id)
{
    if (id >= NO_ID || id != (uint32_t)id)
        return NO_ID;
    name_id all_threads = profile_intern(reader->run->profile, "*");
    uint32_t own = map_get(&reader->defined[kind], map_key(reader->section_thread, (uint32_t)id));
    return own != NO_ID ? own : map_get(&reader->defined[kind], map_key(all_threads, (uint32_t)id));
}

static bool declare_thread(struct reader *reader, const struct xml_element *element)
{
    struct tau_thread thread = {.node = UNSET_NODE};
    bool has_node = !xml_text_is(xml_attribute(element, "node"), "-1");
    if ((has_node && !attribute_number(reader, element, "node", &thread.node)) ||
        !attribute_number(reader, element, "context", &thread.context) ||
        !attribute_number(reader, element, "thread", &thread.thread))
        return false;
    reader->thread = tau_thread(reader->run, thread);
    map_put(&reader->threads, intern_attribute(reader, element, "id"), reader->thread);
    return true;
}

static bool start_profile(struct reader *reader)
{
    reader->thread = map_get(&reader->threads, reader->section_thread);
    if (reader->thread == NO_ID)
        return xml_fail(reader->xml, "a <profile> of the undeclared thread \"%s\"",
                        profile_text(reader->run->profile, reader->section_thread));
    array_extend(&reader->snapshots, (size_t)reader->thread + 1);
    struct snapshot *snapshot = &reader->snapshots.items[reader->thread];
    snapshot->entries.count = snapshot->events.count = 0;
    return true;
}

static bool start_section(struct reader *reader, const struct xml_element *element)
{
    reader->section = strcmp(element->name, "definitions") == 0 ? DEFINITIONS
                      : strcmp(element->name, "profile") == 0   ? PROFILE
                                                                : OTHER;
    reader->section_thread = intern_attribute(reader, element, "thread");
    reader->thread = NO_ID;
    if (strcmp(element->name, "thread") == 0)
        return declare_thread(reader, element);
    return reader->section != PROFILE || start_profile(reader);
}

static bool start_intervals(struct reader *reader, const struct xml_element *element)
{
    struct tau_run *run = reader->run;
    const char *at = profile_text(run->profile, intern_attribute(reader, element, "metrics"));
    reader->metrics.count = 0;
    do {
        double id;
        name_id name = tau_scan_value(&at, &id) ? find_definition(reader, METRIC, id) : NO_ID;
        if (name == NO_ID)
            return xml_fail(reader->xml, "<interval_data> needs a list of defined metrics");
        uint32_t metric = tau_metric(run, profile_text(run->profile, name));
        array_each (listed, &reader->metrics)
            if (*listed == metric && profile_is_ok(run->profile))
                return xml_fail(reader->xml, "<interval_data> lists a metric twice");
        array_push(&reader->metrics, metric);
        if (!tau_register_input(run, reader->thread, metric, reader->input))
            return false;
    } while (*skip_blanks(at) && profile_is_ok(run->profile));
    return true;
}

static enum definition_kind find_definition_kind(const char *element)
{
    enum definition_kind kind = METRIC;
    while (kind < DEFINITION_KIND_COUNT && strcmp(element, definition_tags[kind]) != 0)
        kind++;
    return kind;
}

static bool start_item(struct reader *reader, const struct xml_element *element)
{
    reader->name.count = reader->group.count = 0;
    if (reader->section == PROFILE && strcmp(element->name, "interval_data") == 0)
        return start_intervals(reader, element);
    uint64_t id = 0;
    if (reader->section == DEFINITIONS &&
        find_definition_kind(element->name) != DEFINITION_KIND_COUNT &&
        !attribute_number(reader, element, "id", &id))
        return false;
    reader->item_id = (uint32_t)id;
    return true;
}

static bool on_start(void *state, const struct xml_element *element)
{
    struct reader *reader = state;
    size_t depth = xml_depth(reader->xml);
    reader->text.count = 0;
    reader->text_line = xml_line(reader->xml);
    if (depth > LIMIT_DEPTH)
        profile_fail_limit(reader->run->profile, "levels of nesting", LIMIT_DEPTH);
    if (!profile_is_ok(reader->run->profile))
        return xml_fail(reader->xml, "%s", reader->run->profile->error.text);
    if (depth == SECTION_DEPTH)
        return start_section(reader, element);
    return depth != ITEM_DEPTH || start_item(reader, element);
}

static void add_definition(struct reader *reader, enum definition_kind kind)
{
    const char *name = terminate_text(&reader->name);
    size_t size = trimmed_size(name, reader->name.count);
    map_put(&reader->defined[kind], map_key(reader->section_thread, reader->item_id),
            kind == EVENT ? tau_entry_path(reader->run, name, size, terminate_text(&reader->group))
                          : profile_intern_bytes(reader->run->profile, name, size));
}

static bool read_interval(struct reader *reader, const char **at, uint32_t path)
{
    struct snapshot *snapshot = &reader->snapshots.items[reader->thread];
    struct tau_entry entry = {.path = path};
    double calls_made;
    if (!tau_scan_value(at, &entry.calls) || !tau_scan_value(at, &calls_made))
        return false;
    array_each (metric, &reader->metrics) {
        entry.metric = *metric;
        if (!tau_scan_value(at, &entry.exclusive) || !tau_scan_value(at, &entry.inclusive))
            return false;
        array_push(&snapshot->entries, entry);
        entry.calls = 0; /* only the first metric adds the calls */
    }
    return true;
}

static bool read_user_event(struct reader *reader, const char **at, name_id name)
{
    struct tau_user_event event = {.name = name};
    if (!tau_scan_user_event(at, &event))
        return false;
    array_push(&reader->snapshots.items[reader->thread].events, event);
    return true;
}

static bool read_row(struct reader *reader, const char *at, enum definition_kind kind)
{
    double id;
    if (!tau_scan_value(&at, &id))
        return false;
    uint32_t defined = find_definition(reader, kind, id);
    if (defined == NO_ID)
        return fail_at_line(reader->input->error, reader->input->name, reader->text_line,
                            "%s %.16g is not defined", definition_tags[kind], id);
    return (kind == EVENT ? read_interval : read_user_event)(reader, &at, defined) &&
           !*skip_blanks(at);
}

static bool read_rows(struct reader *reader, enum definition_kind kind)
{
    terminate_text(&reader->text);
    char *rest = reader->text.items;
    /* A timer's row has an id, two counts of calls, and two values for each metric. A user event's
     * row has an id and five numbers. */
    size_t row_length = kind == EVENT ? 3 + 2 * reader->metrics.count : 6;
    for (char *row; (row = strsep(&rest, "\n")); reader->text_line++)
        if (*skip_blanks(row) && !read_row(reader, row, kind))
            return fail_at_line(reader->input->error, reader->input->name, reader->text_line,
                                "expected a row of %zu finite numbers", row_length);
    return true;
}

static void move_text_to(struct reader *reader, text_buffer *destination)
{
    text_buffer spare = *destination;
    *destination = reader->text;
    reader->text = spare;
}

static bool end_item(struct reader *reader, const char *name)
{
    if (reader->section == DEFINITIONS && find_definition_kind(name) != DEFINITION_KIND_COUNT)
        add_definition(reader, find_definition_kind(name));
    if (reader->section == PROFILE && strcmp(name, "interval_data") == 0)
        return read_rows(reader, EVENT);
    if (reader->section == PROFILE && strcmp(name, "atomic_data") == 0)
        return read_rows(reader, USER_EVENT);
    return true;
}

static void add_metadata(struct reader *reader)
{
    const char *name = terminate_text(&reader->name);
    const char *value = terminate_text(&reader->text);
    tau_add_attribute(&reader->run->facts, name, value);
    tau_record_host_or_program(reader->run, reader->thread, reader->input, name, value);
}

static bool on_end(void *state, const char *name)
{
    struct reader *reader = state;
    if (strcmp(name, "name") == 0)
        move_text_to(reader, &reader->name);
    else if (strcmp(name, "group") == 0)
        move_text_to(reader, &reader->group);
    else if (strcmp(name, "value") == 0)
        add_metadata(reader);
    else if (xml_depth(reader->xml) == ITEM_DEPTH && !end_item(reader, name))
        return false;
    reader->text.count = 0;
    return true;
}

static bool on_text(void *state, struct xml_text text)
{
    struct reader *reader = state;
    size_t size = reader->text.count + text.size;
    if (size > LIMIT_LINE_BYTES)
        return xml_fail(reader->xml, "the text is longer than the limit of %d MiB",
                        LIMIT_LINE_BYTES >> 20);
    array_reserve(&reader->text, size + 1);
    memcpy(reader->text.items + reader->text.count, text.at, text.size);
    reader->text.count = size;
    return true;
}

static void commit_snapshots(struct reader *reader)
{
    struct tau_run *run = reader->run;
    for (uint32_t thread = 0; thread < reader->snapshots.count; thread++) {
        struct snapshot *snapshot = &reader->snapshots.items[thread];
        /* If an earlier file has other metrics of this thread, it gave the calls and user events.
         */
        const struct input *source = run->threads.items[thread].source;
        bool is_known_thread = source && source != reader->input;
        array_each (entry, &snapshot->entries) {
            if (is_known_thread)
                entry->calls = 0;
            tau_add_entry(run, thread, *entry);
        }
        array_each (event, &snapshot->events)
            if (!is_known_thread)
                tau_add_user_event(&run->facts, *event);
        array_free(&snapshot->entries);
        array_free(&snapshot->events);
    }
    array_free(&reader->snapshots);
}

bool tau_read_xml(struct tau_run *run, struct input *input)
{
    static const struct xml_handler handler = {on_start, on_end, on_text};
    struct reader reader = {.run = run, .input = input, .thread = NO_ID};
    reader.xml = xml_new(&handler, &reader, input->name, input->error);
    xml_assume_open(reader.xml, "blocks");
    bool was_read = tau_feed_blocks(reader.xml, input) && xml_finish_fragment(reader.xml);
    if (was_read && !reader.snapshots.count)
        was_read = xml_fail(reader.xml, "truncated: it ends before the first <profile>");

    commit_snapshots(&reader);
    xml_free(reader.xml);
    array_free(&reader.metrics);
    array_free(&reader.text);
    array_free(&reader.name);
    array_free(&reader.group);
    map_free(&reader.threads);
    for (enum definition_kind kind = METRIC; kind < DEFINITION_KIND_COUNT; kind++)
        map_free(&reader.defined[kind]);
    return was_read;
}
