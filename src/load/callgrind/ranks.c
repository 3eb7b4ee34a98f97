#include "load/callgrind/ranks.h"

#include "base/array.h"
#include "base/index.h"
#include "base/memory.h"
#include "base/scan.h"
#include "load/rank_files.h"
#include "model/cost_writer.h"
#include "model/profile.h"
#include "model/threads/thread.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static int64_t parse_number(const struct profile *profile, name_id text)
{
    return text ? strtoll(profile_text(profile, text), NULL, 10) : UNKNOWN_NUMBER;
}

/* Returns the file's name, without the suffix such as "-02" that Valgrind appends for a thread. */
static const char *rank_name(const struct reader *reader)
{
    const char *name = reader->text.input->name + reader->callgrind->directory_size;
    char *suffix =
        format_text("-%02" PRId64, parse_number(reader->profile, reader->part.thread_name));
    size_t size = strlen(name) - (ends_with(name, suffix) ? strlen(suffix) : 0);
    free(suffix);
    return profile_sprintf(reader->profile, "%.*s", (int)size, name);
}

/* Whether the dump that is being read belongs to `rank`, the latest rank with the same process id.
 * A process writes each dump of a thread only once. So if an earlier file had the same dump, this
 * file is from another process with that id, such as one on another node. */
static bool continues_rank(const struct reader *reader, uint32_t rank)
{
    const struct callgrind *callgrind = reader->callgrind;
    if (rank == NO_ID || callgrind->ranks.items[rank].last_input == reader->text.input)
        return rank != NO_ID;
    uint32_t thread = map_get(&callgrind->threads, map_key(rank, reader->part.thread_name));
    return reader->process &&
           map_get(&callgrind->dumps, map_key(thread, reader->part.dump_name)) == NO_ID;
}

static uint32_t find_or_add_rank(struct reader *reader)
{
    struct callgrind *callgrind = reader->callgrind;
    uint32_t rank = map_get(&callgrind->rank_by_process, reader->process);
    if (!continues_rank(reader, rank)) {
        rank = (uint32_t)callgrind->ranks.count;
        const struct load *load = reader->text.load;
        uint32_t lost = callgrind->empty_file_count +
                        rank_files_lost_before(load, (size_t)(reader->text.input - load->inputs));
        array_push(&callgrind->ranks,
                   (struct rank){.name = rank_name(reader), .number = rank + lost});
        map_put(&callgrind->rank_by_process, reader->process, rank);
    }
    callgrind->ranks.items[rank].last_input = reader->text.input;
    return rank;
}

static uint32_t add_thread(const struct reader *reader, uint32_t rank)
{
    struct profile *profile = reader->profile;
    name_id thread = reader->part.thread_name;
    struct thread identity = thread_unknown();
    identity.process = parse_number(profile, reader->process);
    identity.number = parse_number(profile, thread);
    if (reader->text.load->input_count > 1) {
        identity.file = reader->callgrind->ranks.items[rank].name;
        identity.rank = reader->callgrind->ranks.items[rank].number;
    } else {
        identity.label = profile_sprintf(profile, "process%s%s%s%s", reader->process ? " " : "",
                                         profile_text(profile, reader->process),
                                         thread ? " thread " : "", profile_text(profile, thread));
    }
    return profile_add_thread(profile, identity);
}

uint32_t callgrind_part_thread(struct reader *reader)
{
    struct callgrind *callgrind = reader->callgrind;
    uint32_t rank = find_or_add_rank(reader);
    uint64_t key = map_key(rank, reader->part.thread_name);
    uint32_t thread = map_get(&callgrind->threads, key);
    if (thread == NO_ID) {
        thread = add_thread(reader, rank);
        map_put(&callgrind->threads, key, thread);
        cost_writer_sync_threads(&callgrind->costs, reader->profile);
    }
    map_put(&callgrind->dumps, map_key(thread, reader->part.dump_name), 0);
    return thread;
}
