#include "load/tau/tau_hosts.h"

#include "base/index.h"
#include "load/rank_files.h"
#include "load/tau/tau_facts.h"
#include "model/profile.h"

#include <string.h>

static uint64_t process_key(const struct tau_thread *thread)
{
    return map_key((uint32_t)thread->file_name, (uint32_t)thread->node);
}

void tau_record_host_or_program(struct tau_run *run, uint32_t thread, const struct input *input,
                                const char *name, const char *value)
{
    if (strcmp(name, "Executable") == 0)
        warn_if_other_program(&run->program, run->profile, input->name, value);
    if (thread == NO_ID || !*value)
        return;
    uint64_t process = process_key(&run->threads.items[thread]);
    if (strcmp(name, "Hostname") == 0 ||
        (strcmp(name, "Node Name") == 0 && map_get(&run->hosts, process) == NO_ID))
        map_put(&run->hosts, process, profile_intern(run->profile, value));
}

const char *tau_find_host(const struct tau_run *run, const struct tau_thread *thread)
{
    name_id host = map_get(&run->hosts, process_key(thread));
    /* When TAU merges the ranks into one file, it omits metadata that equals rank 0's. */
    const struct tau_thread *first = run->threads.items;
    if (host == NO_ID && thread->source == first->source)
        host = map_get(&run->hosts, process_key(&(struct tau_thread){0}));
    return host == NO_ID ? NULL : profile_text(run->profile, host);
}
