/* stream.c sorts a recording's records by time, and tasks.c tracks its processes and mappings.
 * stack.c turns each sample's stack into sites, and naming.c resolves the sites at the end. */
#include "load/perfdata/perfdata.h"

#include "base/array.h"
#include "base/bytes.h"
#include "base/directory.h"
#include "base/error.h"
#include "base/input.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/scan.h"
#include "load/file_queue.h"
#include "load/lost_ranks.h"
#include "load/perf/perf_samples.h"
#include "load/perfdata/modules.h"
#include "load/perfdata/naming.h"
#include "load/perfdata/recording.h"
#include "load/perfdata/replay.h"
#include "load/text.h"
#include "model/profile.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool has_magic(struct bytes start)
{
    return bytes_start_with(start, PERF_MAGIC) || bytes_start_with(start, PERF_MAGIC_SWAPPED);
}

static bool probe(const struct head *head)
{
    return has_magic(head->bytes);
}

static bool read_file(struct modules *modules, struct perf_samples *samples,
                      struct replay_counts *replay_counts, size_t number)
{
    struct load *load = samples->load;
    struct input *input = &load->inputs[number];
    struct recording recording;
    uint64_t old_count = samples->count;
    perf_samples_start_file(samples, number);
    bool read = recording_open(&recording, load, input) &&
                replay_recording(&recording, modules, samples, replay_counts);
    recording_close(&recording);
    if (read && samples->count == old_count && load->input_count > 1)
        profile_warn(load->profile, "%s: left out, since it has no samples", input->name);
    return read;
}

static void warn_of_recording_problems(struct profile *profile,
                                       const struct replay_counts *replay_counts)
{
    if (replay_counts->copied_stacks)
        profile->remedies.whole_stacks = "perf record --call-graph dwarf,65528 --user-callchains";
    profile->follows_frame_pointers = replay_counts->chained_stacks > replay_counts->copied_stacks;
    /* A few stacks are cut in nearly every recording, while the dynamic linker starts. So only more
     * than 1% gets a warning. */
    if (100 * replay_counts->cut_stacks > replay_counts->copied_stacks)
        profile_warn(profile,
                     "%" PRIu64 " stacks (%.1f%%) are cut, since they were deeper than perf's "
                     "copy, and lack their outer callers; try %s",
                     replay_counts->cut_stacks,
                     100 * (double)replay_counts->cut_stacks / (double)replay_counts->copied_stacks,
                     profile->remedies.whole_stacks);
    if (replay_counts->foreign_stacks)
        profile_warn(profile,
                     "%" PRIu64 " stacks lack their callers: only those of 64-bit x86, Arm and "
                     "PowerPC are unwound; run: perf script -i FILE | proftree -",
                     replay_counts->foreign_stacks);
    if (replay_counts->eventless_samples)
        profile_warn(profile, "%" PRIu64 " samples belong to no event, and are left out",
                     replay_counts->eventless_samples);
    if (replay_counts->throttles)
        profile_warn(profile,
                     "the kernel throttled sampling %" PRIu64 " times, so some cost is missing; "
                     "record with a lower -F",
                     replay_counts->throttles);
}

static bool load_recordings(struct load *load)
{
    struct perf_samples samples;
    struct modules modules = modules_open(load);
    struct replay_counts replay_counts = {0};
    bool read = perf_samples_open(&samples, load);
    samples.brief_names = true;
    struct file_queue *queue = file_queue_open(load, NULL);
    while (read && file_queue_next(queue))
        read = read_file(&modules, &samples, &replay_counts, file_queue_position(queue));
    read &= file_queue_close(queue);
    if (read && !samples.count)
        read = fail(load->error, "%s: no samples: the recording is empty or truncated",
                    load->inputs->name);
    read = read && name_sites(&modules, &samples);
    modules_close(&modules);
    if (read) {
        warn_of_recording_problems(load->profile, &replay_counts);
        perf_samples_commit(&samples);
    }
    perf_samples_free(&samples);
    return read;
}

static bool is_recording(const char *path)
{
    struct error error = {0};
    struct input input = input_for_path(path, &error, NULL);
    bool found = path_is_regular(path) && has_magic(input_peek(&input));
    input_close(&input);
    return found;
}

/* Appends the recordings that match the pattern, except perf's .old backups, and returns their
 * number. Unrelated files may match too, so the content is checked. A matching folder may come from
 * `perf record --threads`, so its file `data` is tried. */
static size_t find_matching(path_list *files, const struct directory *directory,
                            const char *pattern)
{
    path_list entries = {0};
    size_t old_count = files->count;
    directory_list_matching(&entries, directory, pattern);
    array_each (entry, &entries) {
        char *path = format_text("%s%s", *entry, path_is_directory(*entry) ? "/data" : "");
        if (!strstr(path_basename(*entry), ".old") && is_recording(path))
            array_push(files, path);
        else
            free(path);
    }
    string_list_free(&entries);
    return files->count - old_count;
}

static void find(const struct directory *directory, path_list *files)
{
    static const char *const patterns[] = {"perf.data", "data", "*.data*"};
    size_t found = list_files_matching(files, directory, "perf.data");
    for (size_t i = 0; !found && i < COUNT_OF(patterns); i++)
        found = find_matching(files, directory, patterns[i]);
    if (found != 1)
        return;
    path_list others = {0};
    find_matching(&others, directory, "*.data*");
    prefer_rank_files(files, &others);
    string_list_free(&others);
}

static const char *const usual_names[] = {"*.data", "perf.data.[0-9]*", NULL};

const struct loader perfdata_loader = {"perf-data",           probe,
                                       load_recordings,       .find = find,
                                       .takes_symbols = true, .name_patterns = usual_names};
