#include "load/perfdata/features.h"

#include "base/array.h"
#include "base/cursor.h"
#include "base/index.h"
#include "base/memory.h"
#include "load/perfdata/build_id.h"
#include "load/perfdata/record.h"
#include "model/profile.h"

#include <stdlib.h>
#include <string.h>

void feature_read_build_id(struct recording *recording, struct record *record)
{
    enum { MISC_HAS_ID_SIZE = 15, ID_FIELD_BYTES = 24 };
    struct profile *profile = recording->load->profile;
    cursor_read_u32(&record->body); /* the process id */
    struct bytes id = cursor_read_items(&record->body, ID_FIELD_BYTES, 1);
    if (record->body.overran || record_mode(record) == MODE_OTHER)
        return;
    if (has_bit(record->misc, MISC_HAS_ID_SIZE))
        id.size = id.at[MAX_BUILD_ID_BYTES];
    map_put(&recording->build_ids, intern_until_nul(profile, record->body.remaining),
            build_id_name(profile, id));
}

static void read_build_ids(struct recording *recording, struct cursor *body)
{
    struct record record = {0};
    while (!record.body.overran && take_record(body, &record) == RECORD_COMPLETE)
        feature_read_build_id(recording, &record);
    body->overran = body->remaining.size || record.body.overran;
}

static struct bytes read_string(struct cursor *body)
{
    return cursor_read_items(body, cursor_read_u32(body), 1);
}

static void read_event_names(struct recording *recording, struct cursor *body)
{
    uint32_t count = cursor_read_u32(body);
    uint32_t attr_size = cursor_read_u32(body);
    for (uint32_t at = 0; at < count && !body->overran; at++) {
        skip_bytes(body, attr_size);
        uint32_t id_count = cursor_read_u32(body);
        name_id name = intern_until_nul(recording->load->profile, read_string(body));
        skip_u64s(body, id_count);
        if (name && at < recording->events.all.count)
            recording->events.all.items[at].name = name;
    }
}

/* Adds a fact under the name that `perf script --header` uses. With several files, only the
 * first one's value is shown. Returns the interned value, or NULL if it is empty. */
static const char *add_header_fact(struct recording *recording, const char *name, struct bytes text)
{
    struct load *load = recording->load;
    const char *value = profile_text(load->profile, intern_until_nul(load->profile, text));
    if (*value && recording->input == load->inputs)
        profile_add_fact(load->profile, "perf", name, "%s", value);
    return *value ? value : NULL;
}

static void read_command(struct recording *recording, struct cursor *body)
{
    ARRAY(unsigned char) line = {0};
    for (uint32_t count = cursor_read_u32(body); count-- && !body->overran;) {
        struct bytes word = read_string(body);
        for (size_t at = 0; at < word.size && word.at[at]; at++)
            array_push(&line, word.at[at]);
        array_push(&line, count ? ' ' : '\0');
    }
    if (line.count)
        add_header_fact(recording, "cmdline", (struct bytes){line.items, line.count});
    array_free(&line);
}

bool feature_read(struct recording *recording, uint64_t feature, struct cursor body)
{
    /* perf writes an empty section if it could not get the information, so that is not damage. */
    if (!body.remaining.size)
        return true;
    switch (feature) {
    case FEATURE_BUILD_IDS:
        read_build_ids(recording, &body);
        break;
    case FEATURE_HOST:
        recording->host = add_header_fact(recording, "hostname", read_string(&body));
        break;
    case FEATURE_RELEASE:
        recording->release = add_header_fact(recording, "os release", read_string(&body));
        break;
    case FEATURE_VERSION:
        add_header_fact(recording, "perf version", read_string(&body));
        break;
    case FEATURE_ARCHITECTURE:
        recording->architecture = add_header_fact(recording, "arch", read_string(&body));
        break;
    case FEATURE_PROCESSOR:
        add_header_fact(recording, "cpudesc", read_string(&body));
        break;
    case FEATURE_COMMAND:
        read_command(recording, &body);
        break;
    case FEATURE_EVENT_NAMES:
        read_event_names(recording, &body);
        break;
    default:
        break;
    }
    return !body.overran;
}
