#include "load/rank_files.h"

#include "base/array.h"
#include "base/index.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/scan.h"
#include "model/threads/thread.h"
#include "model/time/range.h"
#include "model/time/times.h"

#include <stdlib.h>
#include <string.h>

struct rank_file {
    uint32_t lost_before;   /* the number of lost ranks before this input */
    uint32_t joined_before; /* `joined_count` before this input; set only up to `last_joined` */
    size_t first_piece;     /* the first input of its rank; that input's `time` covers all pieces */
    const char *host;       /* interned, or NULL */
    struct time_range time;
};

/* Maps a host, process and thread number to `id`. In the table `processes`, that is the last input
 * that had the process. In `threads`, it is the thread's index in the profile. */
struct id_entry {
    const char *host;
    int64_t process, number;
    uint32_t id;
};

struct id_entries {
    ARRAY(struct id_entry) all;
    struct index index;
};

struct rank_files {
    struct rank_file *items; /* by input */
    size_t last_joined;      /* the last input that continues an earlier one, or 0 */
    uint32_t joined_count;   /* how many inputs continue an earlier one */
    bool has_lost_ranks;
    struct id_entries processes, threads;
};

size_t shared_directory_length(const char *const *paths, size_t count)
{
    size_t size = (size_t)(path_basename(paths[0]) - paths[0]);
    for (size_t i = 1; i < count; i++)
        if (strncmp(paths[i], paths[0], size) != 0 || strchr(paths[i] + size, '/'))
            return 0;
    return size;
}

void warn_if_other_program(struct first_program *first, struct profile *profile, const char *file,
                           const char *program)
{
    const char *name = path_basename(program);
    if (!*name || first->warned)
        return;
    if (!first->name) {
        first->name = profile_sprintf(profile, "%s", name);
        first->file = profile_sprintf(profile, "%s", file);
    } else if (strcmp(name, first->name) != 0) {
        profile_warn(profile, "different programs are added up: %s in %s, and %s in %s",
                     first->name, first->file, name, file);
        first->warned = true;
    }
}

struct rank_files *rank_files_new(const uint32_t *lost_before, size_t count)
{
    struct rank_files *files = allocate(1, sizeof *files);
    files->has_lost_ranks = lost_before[count] > 0;
    files->items = allocate(count, sizeof *files->items);
    for (size_t at = 0; at < count; at++)
        files->items[at] =
            (struct rank_file){lost_before[at], .first_piece = at, .time = {INT64_MAX, INT64_MIN}};
    return files;
}

void rank_files_free(struct rank_files *files)
{
    if (!files)
        return;
    array_free(&files->processes.all);
    index_free(&files->processes.index);
    array_free(&files->threads.all);
    index_free(&files->threads.index);
    free(files->items);
    free(files);
}

void rank_file_set_host(const struct load *load, size_t input, const char *host)
{
    /* Any number of machines may call themselves localhost. */
    bool is_known = host && *host && !starts_with(host, "localhost");
    load->ranks->items[input].host = is_known ? profile_sprintf(load->profile, "%s", host) : NULL;
}

void rank_file_add_time_range(const struct load *load, size_t input, int64_t start, int64_t end)
{
    struct rank_file *first = &load->ranks->items[load->ranks->items[input].first_piece];
    if (start != NO_TIME)
        first->time = time_union(first->time, (struct time_range){start, end});
}

static bool has_times(const struct rank_file *file)
{
    return file->time.from <= file->time.to;
}

/* Time since 1970 is the same on all hosts, unlike time since a machine was started. */
static bool has_calendar_times(const struct rank_file *file)
{
    const int64_t year_2001 = (int64_t)NANOSECONDS_PER_SECOND * NANOSECONDS_PER_SECOND;
    return has_times(file) && file->time.from > year_2001;
}

static double seconds_between(int64_t from, int64_t to)
{
    return time_in_seconds(to) - time_in_seconds(from);
}

/* Whether `file` continues `earlier`, which has the same process id: it must begin after `earlier`
 * has ended. Identical nodes hand out the same ids, so if neither the host nor calendar times give
 * a common clock, it must also follow within a second. */
static bool is_continuation(const struct rank_file *earlier, const struct rank_file *file)
{
    if (!has_times(earlier) || !has_times(file) || file->time.from < earlier->time.to ||
        file->time.from == earlier->time.from)
        return false;
    return file->host || has_calendar_times(file) ||
           seconds_between(earlier->time.to, file->time.from) < 1;
}

static uint32_t *find_or_add_id(struct id_entries *id_entries, const char *host, int64_t process,
                                int64_t number)
{
    struct id_entry key = {host, process, number, NO_ID};
    uint32_t at = index_intern(&id_entries->index, &id_entries->all, &key, id);
    return &id_entries->all.items[at].id;
}

/* Returns the length of the directory prefix that the first and the last input share. The inputs
 * are sorted, so the others nearly always share it too. */
static size_t common_prefix_length(const struct load *load)
{
    const char *first = load->inputs->name;
    const char *last = load->inputs[load->input_count - 1].name;
    size_t size = 0;
    for (size_t at = 0; first[at] && first[at] == last[at]; at++)
        if (first[at] == '/')
            size = at + 1;
    return size;
}

struct thread rank_file_identity(const struct load *load, size_t input)
{
    const struct rank_files *files = load->ranks;
    size_t first = files->items[input].first_piece;
    const struct rank_file *file = &files->items[first];
    struct thread thread = thread_unknown();
    if (load->input_count == 1 && !files->has_lost_ranks)
        return thread;
    const char *name = load->inputs[first].name;
    size_t prefix_length = common_prefix_length(load);
    thread.file =
        strncmp(name, load->inputs->name, prefix_length) == 0 ? name + prefix_length : name;
    thread.rank =
        (int64_t)(first + file->lost_before -
                  (first > files->last_joined ? files->joined_count : file->joined_before));
    return thread;
}

uint32_t rank_files_lost_before(const struct load *load, size_t input)
{
    return load->ranks->items[input].lost_before;
}

/* Makes `input` a piece of the rank that begins with the input `first`. */
static void join_piece(const struct load *load, size_t input, size_t first)
{
    struct rank_files *files = load->ranks;
    struct profile *profile = load->profile;
    int64_t old_rank = rank_file_identity(load, input).rank;
    while (files->last_joined < input)
        files->items[++files->last_joined].joined_before = files->joined_count;
    files->joined_count++;
    files->items[input].first_piece = first;
    rank_file_add_time_range(load, input, files->items[input].time.from,
                             files->items[input].time.to);

    /* Threads of this file may already have been added under the file's own rank, so move them. */
    struct thread rank = rank_file_identity(load, input);
    for (size_t at = profile->thread_identities.count; at--;) {
        struct thread *thread = &profile->thread_identities.items[at];
        if (!thread->file || thread->rank != old_rank)
            break;
        thread->rank = rank.rank;
        thread->file = profile_sprintf(profile, "%s", rank.file);
        char *label = thread_make_label(thread);
        thread->label = profile_sprintf(profile, "%s", label);
        free(label);
    }
}

void rank_file_add_process(const struct load *load, size_t input, int64_t process)
{
    struct rank_files *files = load->ranks;
    const struct rank_file *file = &files->items[input];
    if (process < 0 || load->input_count == 1)
        return;
    uint32_t *last_input = find_or_add_id(&files->processes, file->host, process, 0);
    if (*last_input < input && file->first_piece == input) {
        size_t first = files->items[*last_input].first_piece;
        if (is_continuation(&files->items[first], file))
            join_piece(load, input, first);
    }
    *last_input = (uint32_t)input;
}

uint32_t rank_file_add_thread(const struct load *load, size_t input, struct thread thread)
{
    struct profile *profile = load->profile;
    rank_file_set_host(load, input, thread.node);
    rank_file_add_process(load, input,
                          thread.process == UNKNOWN_NUMBER ? thread.number : thread.process);
    struct thread rank = rank_file_identity(load, input);
    thread.rank = rank.rank;
    thread.file = rank.file;
    uint32_t *thread_index = find_or_add_id(&load->ranks->threads, load->ranks->items[input].host,
                                            thread.process, thread.number);
    if (*thread_index == NO_ID ||
        profile->thread_identities.items[*thread_index].rank != thread.rank)
        *thread_index = profile_add_thread(profile, thread);
    return *thread_index;
}

void rank_files_add_caveat(const struct load *load, const char *what)
{
    if (load->input_count > 1)
        profile_add_caveat(load->profile, "the %s of %zu files are added up, %s as one rank", what,
                           load->input_count,
                           load->ranks->joined_count ? "the pieces of a process" : "each file");
}

static int by_host_and_start(const void *left, const void *right)
{
    const struct rank_file *a = left;
    const struct rank_file *b = right;
    int order = strcmp(a->host ? a->host : "", b->host ? b->host : "");
    order = order ? order : COMPARE(a->time.from, b->time.from);
    return order ? order : COMPARE(a->first_piece, b->first_piece);
}

/* Looks for a moment when some ranks had ended and the others had not begun. It compares the ranks
 * of each host or, `across_hosts`, all that have calendar times. `before` and `after` get the
 * inputs on either side of that moment. */
static bool find_time_gap(const struct load *load, bool across_hosts, size_t *before, size_t *after)
{
    enum { MAX_CLOCK_SKEW_SECONDS = 60 };
    ARRAY(struct rank_file) ranks = {0};
    for (size_t at = 0; at < load->input_count; at++) {
        struct rank_file file = load->ranks->items[at];
        file.host = across_hosts ? NULL : file.host;
        if (file.first_piece == at &&
            (across_hosts ? has_calendar_times(&file) : file.host && has_times(&file)))
            array_push(&ranks, file);
    }
    array_sort(&ranks, by_host_and_start);
    bool found = false;
    for (size_t at = 1, latest = 0; at < ranks.count && !found; at++) {
        const struct rank_file *ended = &ranks.items[latest];
        const struct rank_file *rank = &ranks.items[at];
        found = rank->host == ended->host && seconds_between(ended->time.to, rank->time.from) >
                                                 (across_hosts ? MAX_CLOCK_SKEW_SECONDS : 0);
        *before = ended->first_piece;
        *after = rank->first_piece;
        if (rank->host != ended->host || rank->time.to > ended->time.to)
            latest = at;
    }
    array_free(&ranks);
    return found;
}

void rank_files_warn_of_runs(const struct load *load)
{
    struct profile *profile = load->profile;
    size_t before;
    size_t after;
    if (find_time_gap(load, false, &before, &after) || find_time_gap(load, true, &before, &after)) {
        profile->has_separate_runs = true;
        profile_warn(profile,
                     "%s ended before %s began, so they are separate runs and not ranks of one, "
                     "but are added up; " COMPARE_RUNS,
                     load->inputs[before].name, load->inputs[after].name);
    } else if (profile->has_separate_runs) {
        profile_warn(
            profile,
            "%s%s separate runs and not ranks of one, but they are added up; " COMPARE_RUNS,
            load->inputs->name, load->input_count > 1 ? " and the other files are" : " holds");
    }
}
