#include "load/pprof/labels.h"

#include "base/memory.h"
#include "base/protobuf.h"
#include "load/pprof/fields.h"
#include "model/profile.h"

#include <string.h>

/* Returns the earliest of `keys` that some sample has as a label, or NO_NAME. */
static name_id find_thread_key(struct proto *proto)
{
    static const char *const keys[] = {"thread", "tid", "thread_id", "thread id"};
    size_t best = COUNT_OF(keys);
    struct wire_field sample;
    struct wire_field label;
    for (struct bytes rest = proto->all;
         best && proto_next_numbered(proto, &rest, PROFILE_SAMPLE, &sample);)
        while (proto_next_numbered(proto, &sample.bytes, SAMPLE_LABEL, &label)) {
            const char *key = proto_text_in(proto, label.bytes, LABEL_KEY);
            for (size_t i = 0; i < best; i++)
                best = strcmp(key, keys[i]) == 0 ? i : best;
        }
    return best < COUNT_OF(keys) ? profile_intern(proto->profile, keys[best]) : NO_NAME;
}

/* If each file is a rank, the thread gets that rank, and the file's name before its label. */
static uint32_t add_thread(struct labels *labels, struct thread thread)
{
    enum { MAX_LABEL_LENGTH = 1000 };
    struct profile *profile = labels->proto->profile;
    const char *file = labels->file.file;
    if (file) {
        thread.file = file;
        thread.rank = labels->file.rank;
    }
    if (thread.label)
        thread.label = profile_sprintf(profile, "%s%s%.*s", file ? file : "", file ? " " : "",
                                       MAX_LABEL_LENGTH, thread.label);
    return profile_add_thread(profile, thread);
}

static const char *text_or_null(struct proto *proto, uint64_t string)
{
    return string ? profile_text(proto->profile, proto_name(proto, string)) : NULL;
}

/* Adds a thread from the list in a file that proftree wrote. */
static void restore_thread(struct labels *labels, struct bytes message)
{
    struct proto *proto = labels->proto;
    struct thread thread = thread_unknown();
    name_id label = proto_name_in(proto, message, IDENTITY_LABEL);
    thread.label = profile_text(proto->profile, label);
    for (struct wire_field field; proto_next(proto, &message, &field);)
        if (field.number == IDENTITY_NODE)
            thread.node = text_or_null(proto, field.value);
        else if (field.number == IDENTITY_FILE)
            thread.file = text_or_null(proto, field.value);
        else if (field.number == IDENTITY_COMMAND)
            thread.command = text_or_null(proto, field.value);
        else if (field.number == IDENTITY_RANK)
            thread.rank = (int64_t)field.value;
        else if (field.number == IDENTITY_PROCESS)
            thread.process = (int64_t)field.value;
        else if (field.number == IDENTITY_NUMBER)
            thread.number = (int64_t)field.value;
        else if (field.number == IDENTITY_KIND)
            thread.kind = DECODE_ENUM(stored_thread_kinds, field.value);
        else if (field.number == IDENTITY_IS_DUPLICATE)
            thread.is_duplicate = field.value != 0;
    /* Each of several files should be one rank. A file with several ranks is a whole run. */
    proto->profile->has_separate_runs |= labels->file.file && thread.rank > 0;
    map_put(&labels->by_text, label, add_thread(labels, thread));
    labels->threads_are_listed = true;
}

struct labels labels_open(struct proto *proto, struct thread file)
{
    struct labels labels = {proto, file, find_thread_key(proto), .unlabelled = NO_ID};
    struct wire_field field;
    for (struct bytes rest = proto->all; proto_next_numbered(proto, &rest, PROFILE_THREAD, &field);)
        restore_thread(&labels, field.bytes);
    /* If no label names threads, all samples of the file belong to one thread. */
    if (!labels.key && labels.threads_are_listed)
        labels.unlabelled = proto->profile->threads.count - 1;
    else if (!labels.key && file.file)
        labels.unlabelled = add_thread(&labels, thread_unknown());
    else if (!labels.key)
        labels.unlabelled = 0;
    return labels;
}

void labels_close(struct labels *labels)
{
    map_free(&labels->by_text);
    map_free(&labels->by_number);
}

static uint32_t thread_for_label(struct labels *labels, struct bytes label)
{
    name_id text = proto_name_in(labels->proto, label, LABEL_TEXT);
    uint64_t number = text ? 0 : proto_number(labels->proto, label, LABEL_NUMBER);
    struct map *known = text ? &labels->by_text : &labels->by_number;
    uint32_t found = map_get(known, text ? text : number);
    if (found != NO_ID)
        return found;
    struct thread thread = thread_unknown();
    if (text)
        thread.label = profile_text(labels->proto->profile, text);
    else
        thread.number = (int64_t)number;
    found = add_thread(labels, thread);
    map_put(known, text ? text : number, found);
    return found;
}

uint32_t labels_sample_thread(struct labels *labels, struct bytes sample)
{
    struct wire_field label;
    while (labels->key && proto_next_numbered(labels->proto, &sample, SAMPLE_LABEL, &label))
        if (proto_name_in(labels->proto, label.bytes, LABEL_KEY) == labels->key)
            return thread_for_label(labels, label.bytes);
    if (labels->unlabelled == NO_ID) {
        struct thread thread = thread_unknown();
        thread.label = "<no thread>";
        labels->proto->profile->summary_caveat =
            "Samples without a thread label count as one more thread, which blurs the balance.";
        labels->unlabelled = add_thread(labels, thread);
    }
    return labels->unlabelled;
}
