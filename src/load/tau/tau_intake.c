#include "load/tau/tau_intake.h"

#include "base/error.h"
#include "base/path.h"
#include "load/tau/tau_facts.h"
#include "load/tau/tau_hosts.h"
#include "model/profile.h"

#include <stdlib.h>
#include <string.h>

struct adder {
    struct tau_intake *intake;
    struct tau_run *run;
    const struct tau_text *file;
    struct input *input;
    uint32_t thread, metric;
    /* The file of an earlier metric already gave this thread's calls and facts. */
    bool is_known_thread;
};

static const char *text_at(const struct adder *adder, size_t offset)
{
    return adder->file->texts.items + offset;
}

static bool check_limits(const struct adder *adder, uint64_t line)
{
    const struct profile *profile = adder->run->profile;
    return profile_is_ok(profile) ||
           fail_at_line(adder->input->error, adder->input->name, line, "%s", profile->error.text);
}

static bool add_header(struct adder *adder)
{
    const char *metric_attribute = "";
    array_each (attribute, &adder->file->attributes) {
        const char *name = text_at(adder, attribute->name);
        const char *value = text_at(adder, attribute->value);
        tau_record_host_or_program(adder->run, adder->thread, adder->input, name, value);
        if (strcmp(name, "Metric Name") == 0)
            metric_attribute = value;
        else if (!adder->is_known_thread)
            tau_add_attribute(&adder->run->facts, name, value);
    }
    adder->metric = tau_metric(adder->run, *metric_attribute ? metric_attribute
                                                             : text_at(adder, adder->file->metric));
    return check_limits(adder, adder->file->header_line) &&
           tau_register_input(adder->run, adder->thread, adder->metric, adder->input);
}

/* Returns the id of the entry's text, under which the cache then has its path. Ranks mostly list
 * the same entries in the same order, so this first tries the text that followed `previous` last
 * time, which is cheaper than hashing. */
static name_id find_or_add_text(struct adder *adder, name_id previous,
                                const struct tau_text_entry *entry)
{
    struct tau_intake *intake = adder->intake;
    const char *text = text_at(adder, entry->text);
    name_id predicted = intake->cache.items[previous].next;
    if (strcmp(names_text(&intake->texts, predicted), text) == 0)
        return predicted;
    name_id id = names_add(&intake->texts, text, strlen(text));
    array_extend(&intake->cache, (size_t)id + 1);
    intake->cache.items[previous].next = id;
    struct tau_cached_entry *cached = &intake->cache.items[id];
    if (!cached->has_path)
        cached->path =
            tau_entry_path(adder->run, text, entry->name_size, text + entry->name_size + 1);
    cached->has_path = true;
    return id;
}

static bool add_entries(struct adder *adder)
{
    array_extend(&adder->intake->cache, 1);
    name_id text_id = NO_NAME;
    array_each (entry, &adder->file->entries) {
        text_id = find_or_add_text(adder, text_id, entry);
        if (!check_limits(adder, entry->line))
            return false;
        tau_add_entry(adder->run, adder->thread,
                      (struct tau_entry){adder->intake->cache.items[text_id].path, adder->metric,
                                         adder->is_known_thread ? 0 : entry->calls,
                                         entry->exclusive, entry->inclusive});
    }
    return true;
}

void tau_add_text_file(struct tau_intake *intake, const struct tau_text *file, struct input *input)
{
    struct tau_run *run = intake->run;
    struct tau_thread thread = {0};
    if (!tau_scan_file_name(path_basename(input->path), "profile", &thread))
        thread = (struct tau_thread){.file_name =
                                         profile_intern(run->profile, path_basename(input->name))};
    struct adder adder = {intake, run, file, input, .thread = tau_thread(run, thread)};
    adder.is_known_thread = run->threads.items[adder.thread].source != NULL;
    if (!file->has_header || !add_header(&adder) || !add_entries(&adder))
        return;
    for (size_t at = 0; !adder.is_known_thread && at < file->events.count; at++) {
        struct tau_user_event event = file->events.items[at].numbers;
        event.name = profile_intern(run->profile, text_at(&adder, file->events.items[at].name));
        tau_add_user_event(&run->facts, event);
    }
    if (file->is_truncated)
        profile_warn(run->profile, "%s: truncated after the timers, which are complete",
                     input->name);
}

void tau_intake_free(struct tau_intake *intake)
{
    names_free(&intake->texts);
    array_free(&intake->cache);
}
